#pragma once

#include "core/io/reader.h"

#include <map>
#include <set>

// The form that both kinds of PyTorch trace are read into, before frees are matched and addresses become offsets.
namespace stowage::trace {

using Labels = std::vector<std::string>;

struct Event {
    enum class Kind : std::uint8_t { Alloc, FreeRequest, Free, Label, Reserve, Release, Failure, Other };
    static constexpr Bytes notGiven = -1;

    Kind kind = Kind::Other;
    bool expandable = false;
    std::uint32_t device = 0;  // An index into Recording::devices.
    std::optional<StackId> stack;
    std::uint64_t address = 0;
    Bytes size = 0;
    const SegmentOwner* owner = nullptr;  // If it is not null, this points into Recording::owners.
    const Labels* labels = nullptr;       // If it is not null, this points into Recording::labels.
    double time = 0;                      // In microseconds.
    Bytes deviceFree = notGiven;
    Bytes totalAllocated = notGiven;  // Both totals are those after the event.
    Bytes totalReserved = notGiven;

    SegmentOwner ownerOrUnknown() const { return owner ? *owner : SegmentOwner(); }
};

struct RecordedDevice {
    std::string pool;
    // The segments and blocks that exist at the end are held as the events that would have created them.
    std::vector<Event> finalSegments;
    std::vector<Event> finalBlocks;
};

struct TimeSpan {
    std::string name;
    double from = 0;
    double to = 0;
};

// Interns frames and stacks, so that each is stored once.
class StackTable {
public:
    FrameId add(Frame frame);
    StackId add(const CallStack& stack);

    void moveInto(Trace& trace);

private:
    std::map<Frame, FrameId> m_frames;
    std::map<CallStack, StackId> m_stacks;
};

struct Recording {
    std::vector<RecordedDevice> devices;
    std::vector<Event> events;  // All devices' events are in one list, in order of time.
    bool isTimed = false;
    StackTable stacks;
    std::set<SegmentOwner> owners;
    std::set<Labels> labels;
    std::vector<TimeSpan> annotations;
    AllocatorSettings allocatorSettings;
    Bytes hostMemory = 0;  // The most page-locked host memory that was reserved. Its blocks are not read.
    std::vector<std::string> warnings;
};

// Rejects a size that is beyond the limit, or that runs off the end of the address space.
Bytes checkedSize(std::uint64_t size, std::uint64_t address = 0);

// Makes a tensor of each allocation. `from` is the fraction of the progress that has already been reported.
ImportedDocument buildTraceDocument(Recording recording, const ReadContext& context, double from);

}  // namespace stowage::trace
