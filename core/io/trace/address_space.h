#pragma once

#include "core/io/trace/recording.h"

#include <unordered_map>

namespace stowage::trace {

// A segment, before its address has become an offset.
struct Reservation {
    std::uint64_t address = 0;
    Bytes size = 0;
    Lifetime life;
    bool expandable = false;
    SegmentOwner owner;
    std::optional<StackId> stack;
};

struct Reservations {
    std::vector<Reservation> list;  // The list is empty if an action is missing, since it would then be wrong.
    std::string_view missingAction;
};

// Finds the segments that a device held, and when. A trace gives only the final ones, so its events are undone.
Reservations reservationsOf(const RecordedDevice& device, std::span<const Event> events, std::span<const Step> steps,
                            Step lastStep);

// Gives offsets to addresses, in their order and without the ranges that nothing ever uses.
class AddressSpace {
public:
    // Offsets keep the alignment of their addresses up to the granule.
    explicit AddressSpace(Bytes granule) : m_granule(granule) {}

    void add(std::uint64_t address, Bytes size);

    // Call `compact` after the last `add` and before the first `offsetOf`.
    const std::vector<AddressRun>& compact();
    Bytes offsetOf(std::uint64_t address) const;

private:
    Bytes m_granule;
    std::unordered_map<std::uint64_t, std::uint64_t> m_ends;  // The furthest end for each start. Starts recur a lot.
    std::vector<AddressRun> m_runs;
};

}  // namespace stowage::trace
