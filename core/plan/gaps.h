#pragma once

#include "core/base/bytes.h"

#include <algorithm>
#include <limits>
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
