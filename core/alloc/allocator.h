#pragma once

#include "core/base/bytes.h"

#include <optional>
#include <vector>

namespace stowage {

// An allocator counts addresses and lengths in units, whose size in bytes is part of its configuration.
using Units = std::int64_t;

// One event in the serving of a request. The address and length of a Split are those of the block before it is split,
// and those of a Merge are those of the merged block.
struct Moment {
    // The first four kinds change the space. The others say why nothing more happens.
    enum class Kind : std::uint8_t { Split, Take, Release, Merge, NoMerge, Full, Mistake };

    Kind kind{};
    std::uint32_t request = 0;  // ScriptRun fills this in.
    Units address = 0;
    Units length = 0;

    bool changesSpace() const { return kind <= Kind::Merge; }
};

// A run-time allocator. Each call appends its events to `moments`, so that the run can be stepped through later.
class Allocator {
public:
    virtual ~Allocator() = default;

    // Returns nothing if there is no room. The size is at least 1.
    virtual std::optional<Units> allocate(Bytes size, std::vector<Moment>& moments) = 0;

    // The address and the size are those of an earlier allocate().
    virtual void release(Units address, Bytes size, std::vector<Moment>& moments) = 0;
};

}  // namespace stowage
