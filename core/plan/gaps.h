#pragma once

#include "core/base/bytes.h"

#include <algorithm>
#include <limits>
#include <optional>
#include <span>
#include <vector>

namespace stowage {

// The bytes [begin, end).
struct Range {
    Bytes begin = 0;
    Bytes end = 0;

    Bytes size() const { return end - begin; }
    bool operator==(const Range&) const = default;
};

// The end of the gap above the highest range.
inline constexpr Bytes openEnd = std::numeric_limits<Bytes>::max();

// Which of the gaps that are large enough a block takes. If there is none, it goes on top.
enum class Fit : std::uint8_t {
    Lowest,
    Tightest,         // Of equally tight gaps, it takes the lowest.
    TightestBetween,  // Like Tightest, but it never uses the gap below the lowest neighbour.
};

// A gap that a greedy planner looked at, and what it decided.
struct ConsideredGap {
    enum class Outcome : std::uint8_t { Taken, TooSmall, Misaligned, BelowAll, Looser };

    Range range;
    Outcome outcome{};
};

// Says why a block cannot take a gap. The gap at the top is never rejected.
inline std::optional<ConsideredGap::Outcome> reasonToReject(Range gap, Bytes size, Bytes alignment, Fit fit) {
    if (gap.end == openEnd) return std::nullopt;
    if (gap.size() < size) return ConsideredGap::Outcome::TooSmall;
    if (alignUp(gap.begin, alignment) + size > gap.end) return ConsideredGap::Outcome::Misaligned;
    if (fit == Fit::TightestBetween && gap.begin == 0) return ConsideredGap::Outcome::BelowAll;
    return std::nullopt;
}

// Of the gaps that it does not reject, a block takes the one with the least rank.
using GapRank = std::pair<Bytes, Bytes>;
inline constexpr GapRank worstRank{openEnd, openEnd};

inline GapRank rankOf(Range gap, Fit fit) {
    return {fit == Fit::Lowest ? 0 : gap.size(), gap.begin};
}

// Adds a range to a sorted list of ranges that neither overlap nor touch, and keeps the list so. Returns false if the
// list covered the range already.
bool mergeInto(std::vector<Range>& ranges, Range range);

// Walks upwards through the gaps that several such lists leave free, without merging the lists.
class GapWalk {
public:
    void restart() {
        m_lists.clear();
        m_floor = 0;
    }

    void avoid(std::span<const Range> ranges) {
        if (!ranges.empty()) m_lists.push_back({ranges.front().begin, ranges.begin(), ranges.end()});
    }

    // Returns the next gap of at least `size` bytes. The last gap ends at openEnd.
    Range next(Bytes size);

    // How many ranges all walks have looked at so far: a measure of work that is the same on every machine.
    std::int64_t work() const { return m_work; }

private:
    struct Cursor {
        Bytes nextBegin = 0;  // This is openEnd once the list is used up.
        std::span<const Range>::iterator next;
        std::span<const Range>::iterator end;
    };

    std::vector<Cursor> m_lists;
    Bytes m_floor = 0;
    std::int64_t m_work = 0;
};

}  // namespace stowage
