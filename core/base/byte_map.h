#pragma once

#include "core/base/bytes.h"

#include <map>
#include <ranges>

namespace stowage {

// Maps ranges of an address space to their content. Ranges that were never assigned are absent.
template <class Content>
class ByteMap {
public:
    struct Range {
        Bytes high = 0;
        Content content;
    };

    // Returns the entries inside [low, high), keyed by their low ends. Entries that cross a bound are split there.
    auto within(Bytes low, Bytes high) {
        const auto begin = splitAt(low);
        return std::ranges::subrange(begin, splitAt(high));
    }

    void erase(Bytes low, Bytes high) {
        const auto old = within(low, high);
        m_ranges.erase(old.begin(), old.end());
    }

    void assign(Bytes low, Bytes high, Content content) {
        if (low >= high) return;
        erase(low, high);
        m_ranges.emplace(low, Range{high, std::move(content)});
    }

private:
    auto splitAt(Bytes address) {
        const auto next = m_ranges.lower_bound(address);
        if (next == m_ranges.begin() || std::prev(next)->second.high <= address) return next;
        Range upper = std::prev(next)->second;
        std::prev(next)->second.high = address;
        return m_ranges.emplace_hint(next, address, std::move(upper));
    }

    std::map<Bytes, Range> m_ranges;
};

}  // namespace stowage
