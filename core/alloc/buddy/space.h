#pragma once

#include "core/base/bytes.h"
#include "core/base/result.h"

#include <optional>
#include <set>
#include <vector>

namespace stowage {

// Addresses and lengths in a buddy space count units, not bytes.
using Units = std::int64_t;

struct BuddyConfig {
    static constexpr int leastLevels = 3;
    static constexpr int mostLevels = 48;

    int logMin = 10;  // A unit is 2^logMin bytes.
    int levels = 6;
    bool trim = true;  // Otherwise, as in textbooks, a request is given a whole power of two.

    Bytes unit() const { return Bytes{1} << logMin; }
    Units units() const { return Units{1} << (levels - 1); }
    Bytes bytes(Units count) const { return count << logMin; }

    // What a request is given, and the shortest segment that can serve it.
    Units unitsFor(Bytes size) const;
    Units segmentFor(Bytes size) const;

    bool operator==(const BuddyConfig&) const = default;
};

Status validate(const BuddyConfig& config);

// It names the block before a split and the block after a merge.
struct BuddyEvent {
    enum class Kind : std::uint8_t { Split, Take, Release, Merge };

    Kind kind{};
    Units address = 0;
    Units length = 0;

    bool operator==(const BuddyEvent&) const = default;
};

// MindSpore's BuddySpace as it is meant to work. It keeps only the free segments, in an ordered set for each level, so
// a request costs O(levels × log n) and memory does not depend on the size of the space.
class BuddySpace {
public:
    explicit BuddySpace(const BuddyConfig& config);

    // The first `count` units of the shortest free segment that holds them, the lowest of equals; the tail stays free.
    // Nothing if there is none. Both requests append what they did to `events`.
    std::optional<Units> allocate(Units count, std::vector<BuddyEvent>& events);

    // Of exactly what allocate() gave.
    void release(Units address, Units count, std::vector<BuddyEvent>& events);

private:
    std::set<Units>& freeOfLength(Units length);

    std::vector<std::set<Units>> m_free;
};

}  // namespace stowage
