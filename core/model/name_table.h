#pragma once

#include "core/model/tensor_graph.h"

#include <functional>
#include <unordered_map>

namespace stowage {

// Finds tensors or ops by name. It holds positions and hashes, not names, so a million entries take 16 MB.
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

    std::optional<I> find(std::string_view name) const {
        const Slot& slot = m_slots[slotOf(name, hashOf(name))];
        return slot.hash == unused ? std::nullopt : std::optional(slot.id);
    }

    // Returns false, and adds nothing, if another entry has that name already.
    bool add(I id) {
        const std::uint32_t hash = hashOf(m_list[id].name);
        Slot& slot = m_slots[slotOf(m_list[id].name, hash)];
        if (slot.hash != unused) return false;
        slot = {hash, id};
        return true;
    }

private:
    static constexpr std::uint32_t unused = 0;

    // Comparing the hashes first spares a visit to the list, which is rarely in the cache.
    struct Slot {
        std::uint32_t hash = unused;
        I id{};
    };

    static std::uint32_t hashOf(std::string_view name) {
        return static_cast<std::uint32_t>(std::hash<std::string_view>{}(name)) | 1U;
    }

    std::size_t slotOf(std::string_view name, std::uint32_t hash) const {
        std::size_t slot = std::uint64_t{hash} * m_slots.size() >> 32U;
        while (m_slots[slot].hash != unused && (m_slots[slot].hash != hash || m_list[m_slots[slot].id].name != name))
            slot = slot + 1 == m_slots.size() ? 0 : slot + 1;
        return slot;
    }

    const SharedVector<I, T>& m_list;
    std::vector<Slot> m_slots;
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
