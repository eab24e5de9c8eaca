#pragma once

#include "core/io/reader.h"

#include <map>

// What both kinds of PyTorch trace come down to, before blocks are paired and addresses become offsets.
namespace stowage::trace {

struct Event {
    enum class Kind : std::uint8_t { Alloc, Free, Reserve, Release, Failure, Other };
    static constexpr Bytes notGiven = -1;

    Kind kind = Kind::Other;
    bool expandable = false;
    std::uint32_t device = 0;  // Into Recording::devices.
    std::optional<StackId> stack;
    std::uint64_t address = 0;
    Bytes size = 0;
    std::optional<std::uint64_t> stream;
    double time = 0;  // In microseconds.
    Bytes deviceFree = notGiven;
    Bytes totalAllocated = notGiven;  // These two as they are after the event.
    Bytes totalReserved = notGiven;
};

struct RecordedDevice {
    std::string pool;
    // What is left at the end, as the events that would have made it.
    std::vector<Event> finalSegments;
    std::vector<Event> finalBlocks;
};

struct TimeSpan {
    std::string name;
    double from = 0;
    double to = 0;
};

// Keeps each frame and each stack once.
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
    std::vector<Event> events;  // Of all devices, in order.
    bool isTimed = false;
    StackTable stacks;
    std::vector<TimeSpan> annotations;
};

// Rejects bytes that are too many, or that run off the end of the address space.
Bytes checkedSize(std::uint64_t size, std::uint64_t address = 0);

// A tensor for each stay of a block at an address. Progress runs from `from` to the end.
ImportedDocument replay(Recording recording, const ReadContext& context, double from);

}  // namespace stowage::trace
