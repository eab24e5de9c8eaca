#pragma once

#include "core/alloc/run.h"

namespace stowage {

struct BuddySegment {
    Units address = 0;
    Units length = 0;
    std::optional<std::uint32_t> owner;  // The request that allocated it.

    bool operator==(const BuddySegment&) const = default;
};

// A script carried out by a buddy space, whose configuration must be valid.
class BuddyRun final : public ScriptRun {
public:
    // What rounding has cost, and what trimming has saved, over all blocks in use.
    struct Rounding {
        Bytes wasted = 0;
        Bytes saved = 0;
    };

    explicit BuddyRun(Script toRun, const std::stop_token& stop = {});

    const BuddyConfig& config() const { return std::get<BuddyConfig>(script().config); }
    Rounding roundingBefore(std::size_t request) const { return m_rounding[request]; }

    // Returns the segments in address order. It starts from the nearest checkpoint: O(s log s) for s segments.
    std::vector<BuddySegment> segmentsAt(std::size_t position) const;

    // Returns the segments at position `to`, given those at the earlier position `from`.
    std::vector<BuddySegment> advance(std::span<const BuddySegment> segments, std::size_t from, std::size_t to) const;

    std::string summarise(const Moment& moment) const override;
    SpaceUsage usageAt(std::size_t position) const override;

private:
    std::vector<Rounding> m_rounding{Rounding{0, 0}};
    std::map<std::size_t, std::vector<BuddySegment>> m_checkpoints;
};

// The space at one position, with its measures.
struct BuddyState {
    BuddyState(const BuddyRun& run, std::size_t at) : BuddyState(run, at, run.segmentsAt(at)) {}
    BuddyState(const BuddyRun& run, std::size_t at, std::vector<BuddySegment> tiling);

    const BuddySegment& segmentAt(Units address) const;
    Units takenBelow(Units address) const;

    std::size_t position = 0;
    std::vector<BuddySegment> segments;
    std::vector<Units> takenBefore;  // The taken units below each segment.
    Units free = 0;
    Units largestFree = 0;
    int percentFree = 0;          // The percentage is rounded down.
    BuddyRun::Rounding rounding;  // This counts only the requests that have had their effect.
};

}  // namespace stowage
