#pragma once

#include "core/alloc/allocator.h"
#include "core/base/result.h"

#include <set>

namespace stowage {

struct BuddyConfig {
    static constexpr int leastLevels = 3;
    static constexpr int mostLevels = 48;

    int logMin = 10;  // A unit is 2^logMin bytes.
    int levels = 6;
    bool trim = true;  // Otherwise, as in textbooks, a request is given a whole power of two.

    Bytes unit() const { return Bytes{1} << logMin; }
    Units units() const { return Units{1} << (levels - 1); }
    Bytes bytes(Units count) const { return count << logMin; }

    // These return the units that a request is given, and the length of the shortest segment that can serve it.
    Units unitsFor(Bytes size) const;
    Units segmentFor(Bytes size) const;

    bool operator==(const BuddyConfig&) const = default;
};

Status validate(const BuddyConfig& config);

// A buddy allocator modelled on MindSpore's BuddySpace; see docs/buddy.md. It keeps only the free segments, in an
// ordered set for each level, so a request costs O(levels × log n) and memory does not depend on the size of the space.
class BuddySpace final : public Allocator {
public:
    explicit BuddySpace(const BuddyConfig& config, MomentLog* log = nullptr);

    // Takes the start of the shortest free segment that holds the request, the lowest of equals. The tail stays free.
    std::optional<Place> allocate(Bytes size, std::uint64_t stream) override;
    void release(const Place& place, Bytes size) override;
    Bytes reserved() const override { return m_config.bytes(m_config.units()); }

private:
    std::set<Units>& freeOfLength(Units length);

    BuddyConfig m_config;
    std::vector<std::set<Units>> m_free;
};

}  // namespace stowage
