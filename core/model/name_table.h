#pragma once

#include "core/model/tensor_graph.h"

#include <functional>
#include <unordered_map>

namespace stowage {

// Finds tensors or ops by name. It holds positions, not names, so a million entries take 16 MB.
template <Id I, class T>
class NameTable {
public:
    // The table starts empty, with room for every entry of the list.
    explicit NameTable(const SharedVector<I, T>& list) : m_list(list), m_slots(2 * list.size() + 1) {}

    // Returns a table of the whole list. If several entries have one name, `find` returns the first.
    static NameTable filled(const SharedVector<I, T>& list) {
        NameTable table(list);
        for (const I id : list.ids()) table.add(id);
        return table;
    }

    std::optional<I> find(std::string_view name) const { return m_slots[slotOf(name)]; }

    // Returns false, and adds nothing, if another entry has that name already.
    bool add(I id) {
        std::optional<I>& slot = m_slots[slotOf(m_list[id].name)];
        if (slot) return false;
        slot = id;
        return true;
    }

private:
    std::size_t slotOf(std::string_view name) const {
        std::size_t slot = std::hash<std::string_view>{}(name) % m_slots.size();
        while (m_slots[slot] && m_list[*m_slots[slot]].name != name) slot = (slot + 1) % m_slots.size();
        return slot;
    }

    const SharedVector<I, T>& m_list;
    std::vector<std::optional<I>> m_slots;
};

using TensorNames = NameTable<TensorId, Tensor>;

// Renames repeated names to "name#2", "name#3" and so on; the first entry keeps its name. Returns the number renamed.
template <Id I, class T>
std::size_t makeNamesUnique(SharedVector<I, T>& list) {
    NameTable table(list);
    std::vector<I> repeats;
    for (const I id : list.ids()) {
        if (!table.add(id)) repeats.push_back(id);
    }
    std::unordered_map<std::string, std::size_t> copies;
    for (const I id : repeats) {
        const std::string name = list[id].name;
        std::size_t& count = copies.try_emplace(name, 1).first->second;
        do {
            list.edit(id).name = fmt::format("{}#{}", name, ++count);
        } while (!table.add(id));
    }
    return repeats.size();
}

}  // namespace stowage
