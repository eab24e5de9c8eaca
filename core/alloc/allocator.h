#pragma once

#include "core/base/bytes.h"

#include <optional>
#include <vector>

namespace stowage {

// An allocator counts addresses and lengths in units. A unit is one byte, except in a buddy space.
using Units = std::int64_t;

// One event in the serving of a request. An address counts from the start of its segment.
struct Moment {
    enum class Kind : std::uint8_t {
        // These change the blocks.
        Split,    // The block is the one before the split, and `part` is the length of its lower part.
        Take,     // The block is handed out.
        Release,  // The block is free again.
        Merge,    // The block is the merged one, and `part` is the length of its lower part.
        Grow,     // The allocator reserves the block from the device.
        Shrink,   // The allocator gives the block back to the device.
        // These say why something happens, or why nothing does.
        Found,    // The search ends at this free block. `part` is the length that it looked for.
        Miss,     // The search finds no free block. `part` is the length that it looked for.
        Denied,   // The device has no room for `part` more bytes.
        NoMerge,  // The block's buddy is not free.
        Full,     // The request fails.
        Idle,     // The request has nothing to do.
        Mistake,  // The request makes no sense, and is passed over.
    };

    Kind kind{};
    std::uint32_t request = 0;  // ScriptRun fills this in.
    Units address = 0;
    Units length = 0;
    Units part = 0;
    std::uint32_t segment = 0;

    bool changesSpace() const { return kind <= Kind::Shrink; }
};

using MomentLog = std::vector<Moment>;

// Where an allocator has put a request.
struct Place {
    Units address = 0;
    std::uint32_t segment = 0;
    std::uint32_t handle = 0;  // Only the allocator knows what this means.
};

// A run-time allocator. If it has a log, each call appends its events there, so that the run can be stepped through
// later. What the constructor logs is the state at the start.
class Allocator {
public:
    virtual ~Allocator() = default;

    // Returns nothing if there is no room. The size is at least 1. Most allocators ignore the stream.
    virtual std::optional<Place> allocate(Bytes size, std::uint64_t stream) = 0;

    // The place and the size are those of an earlier allocate().
    virtual void release(const Place& place, Bytes size) = 0;

    // Gives unused memory back to the device, if this allocator ever does that.
    virtual void emptyCache() {}

    // Returns the bytes that the allocator holds, whether they are in use or not.
    virtual Bytes reserved() const = 0;

protected:
    explicit Allocator(MomentLog* log) : m_log(log) {}

    void record(const Moment& moment) {
        if (m_log) m_log->push_back(moment);
    }

private:
    MomentLog* m_log;
};

}  // namespace stowage
