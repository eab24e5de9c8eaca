#pragma once

#include "core/io/trace/text_map.h"

#include <algorithm>
#include <forward_list>
#include <span>
#include <string>

namespace stowage::trace {

// Recognises runs of a pickle's opcodes that have filled a list before. Each run ends with the byte `closing`, and none
// is the start of another.
template <class Item, char closing>
class KnownLists {
public:
    struct List {
        std::string opcodes;  // This is a copy, since the pages of a mapped file are released once they are read.
        std::span<Item> items;
        List* successor = nullptr;  // The other list that came after this one the last time.
    };

    // Returns the list whose opcodes `ahead` starts with, or null. It may miss one with many closing bytes inside.
    const List* find(std::string_view ahead) {
        // The iterations of a program repeat its stacks in the same order, so most need no lookup.
        for (List* guess : {m_latest ? m_latest->successor : nullptr, m_latest}) {
            if (guess && ahead.starts_with(guess->opcodes)) return moveOnTo(*guess);
        }
        constexpr int mostTries = 8;
        ahead = ahead.substr(0, m_longest);
        std::size_t end = ahead.find(closing);
        for (int tries = 0; tries < mostTries && end != std::string_view::npos; ++tries) {
            const auto known = m_byOpcodes.find(ahead.substr(0, end + 1));
            if (known != m_byOpcodes.end()) return moveOnTo(*known->second);
            end = ahead.find(closing, end + 1);
        }
        return nullptr;
    }

    void add(std::string_view opcodes, std::span<Item> items) {
        auto known = m_byOpcodes.find(opcodes);
        if (known == m_byOpcodes.end()) {
            List& list = m_lists.emplace_front(List{std::string(opcodes), items});
            known = m_byOpcodes.emplace(list.opcodes, &list).first;
            m_longest = std::max(m_longest, opcodes.size());
        }
        moveOnTo(*known->second);
    }

private:
    const List* moveOnTo(List& list) {
        if (m_latest && m_latest != &list) m_latest->successor = &list;
        m_latest = &list;
        return m_latest;
    }

    std::forward_list<List> m_lists;
    TextMap<List*> m_byOpcodes;
    List* m_latest = nullptr;
    std::size_t m_longest = 0;
};

}  // namespace stowage::trace
