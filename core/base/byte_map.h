#pragma once

#include "core/base/bytes.h"

#include <map>
#include <ranges>

namespace stowage {

// What each stretch of an address space holds. Stretches that were never assigned hold nothing.
template <class Content>
class ByteMap {
public:
    struct Stretch {
        Bytes high = 0;
        Content content;
    };

    // The stretches in [low, high) by their low ends, cut to fit.
    auto within(Bytes low, Bytes high) {
        const auto begin = cutAt(low);
        return std::ranges::subrange(begin, cutAt(high));
    }

    void erase(Bytes low, Bytes high) {
        const auto old = within(low, high);
        m_stretches.erase(old.begin(), old.end());
    }

    void assign(Bytes low, Bytes high, Content content) {
        if (low >= high) return;
        erase(low, high);
        m_stretches.emplace(low, Stretch{high, std::move(content)});
    }

private:
    auto cutAt(Bytes address) {
        const auto next = m_stretches.lower_bound(address);
        if (next == m_stretches.begin() || std::prev(next)->second.high <= address) return next;
        Stretch upper = std::prev(next)->second;
        std::prev(next)->second.high = address;
        return m_stretches.emplace_hint(next, address, std::move(upper));
    }

    std::map<Bytes, Stretch> m_stretches;
};

}  // namespace stowage
