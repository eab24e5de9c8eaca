#pragma once

#include "core/alloc/buddy/script.h"

#include <map>
#include <stop_token>

namespace stowage {

struct BuddySegment {
    Units address = 0;
    Units length = 0;
    std::optional<std::uint32_t> owner;  // The request that allocated it.

    bool operator==(const BuddySegment&) const = default;
};

// A script carried out, as a list of moments that can be visited in any order. Position p is the state after the first
// p moments. A request that is a mistake is noted and passed over.
class BuddyRun {
public:
    // The allocator's events, and the three ways in which nothing happens.
    struct Moment {
        enum class Kind : std::uint8_t { Split, Take, Release, Merge, NoMerge, Full, Mistake };

        Units address = 0;
        Units length = 0;
        std::uint32_t request = 0;
        Kind kind{};

        bool isEvent() const { return kind <= Kind::Merge; }
    };

    struct Outcome {
        std::optional<Units> address;  // Of the allocation made or released.
        std::uint32_t allocation = 0;  // The request that made it.
        std::size_t end = 0;           // The position after its last moment.
        Bytes wasted = 0;              // Afterwards, inside all blocks in use.
        Bytes saved = 0;               // Afterwards, by trimming.
    };

    // The configuration must be valid. If stopped, it covers only part of the script.
    explicit BuddyRun(BuddyScript script, const std::stop_token& stop = {});

    const BuddyScript& script() const { return m_script; }
    const BuddyConfig& config() const { return m_script.config; }
    const std::vector<Moment>& moments() const { return m_moments; }
    const std::vector<Outcome>& outcomes() const { return m_outcomes; }
    std::size_t startOf(std::size_t request) const { return request == 0 ? 0 : m_outcomes[request - 1].end; }

    // By request: unknown or double frees, names in use, sizes of 0.
    const std::map<std::size_t, std::string>& mistakes() const { return m_mistakes; }

    // In address order. It starts from the nearest checkpoint, so it costs O(s log s) for s segments, wherever it is.
    std::vector<BuddySegment> segmentsAt(std::size_t position) const;

    // The same, going on from a state at hand.
    std::vector<BuddySegment> advance(std::span<const BuddySegment> segments, std::size_t from, std::size_t to) const;

private:
    class Player;

    BuddyScript m_script;
    std::vector<Moment> m_moments;
    std::vector<Outcome> m_outcomes;
    std::map<std::size_t, std::string> m_mistakes;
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
    std::vector<Units> takenBefore;  // For each segment.
    Units free = 0;
    Units largestFree = 0;
    int percentFree = 0;  // Rounded down.
    Bytes wasted = 0;     // These two as of the last finished request.
    Bytes saved = 0;
};

}  // namespace stowage
