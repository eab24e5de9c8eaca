#include "core/verify/symbolic_memory.h"

namespace stowage {

SymbolicMemory::SymbolicMemory(std::size_t tensors, std::size_t arenas, Ordering ordering)
    : m_own(tensors), m_arenas(arenas), m_ordering(std::move(ordering)) {}

SymbolicMemory::Contents SymbolicMemory::contentsOf(const Operand& operand) {
    const Bytes base = operand.own.offset;
    Contents contents;
    for (const auto& [low, stretch] : m_own[operand.own.owner].within(base, base + operand.size))
        contents.push_back({low - base, stretch.high - base, stretch.content.symbol, stretch.content.origin - base});
    return contents;
}

void SymbolicMemory::define(const Operand& operand, const Contents& contents) {
    const Bytes base = operand.own.offset;
    ByteMap<Cell>& own = m_own[operand.own.owner];
    own.erase(base, base + operand.size);
    for (const Slice& slice : contents)
        own.assign(base + slice.low, base + std::min(slice.high, operand.size), {slice.symbol, base + slice.origin});
}

bool SymbolicMemory::read(const Operand& operand, Event event) {
    if (!operand.place) return true;
    const auto [arena, base] = *operand.place;
    for (const Slice& slice : contentsOf(operand)) {
        Bytes found = 0;
        for (auto& [low, stretch] : m_arenas[arena].within(base + slice.low, base + slice.high)) {
            Cell& cell = stretch.content;
            if (cell.symbol == slice.symbol && cell.origin == base + slice.origin) found += stretch.high - low;
            if (m_ordering && (cell.users.empty() || cell.users.back() != event)) cell.users.push_back(event);
        }
        if (found != slice.high - slice.low) return false;
    }
    return true;
}

std::vector<SymbolicMemory::Event> SymbolicMemory::write(const Operand& operand, const Contents& contents,
                                                         Event event) {
    define(operand, contents);
    std::vector<Event> displaced;
    if (!operand.place) return displaced;
    const auto [arena, base] = *operand.place;
    for (const auto& [low, stretch] : m_arenas[arena].within(base, base + operand.size))
        displaced.insert(displaced.end(), stretch.content.users.begin(), stretch.content.users.end());
    const std::vector<Event> users(m_ordering ? 1 : 0, event);
    m_arenas[arena].assign(base, base + operand.size, {.users = users});
    for (const Slice& slice : contents) {
        m_arenas[arena].assign(base + slice.low, base + std::min(slice.high, operand.size),
                               {slice.symbol, base + slice.origin, users});
    }
    return displaced;
}

std::optional<SymbolicMemory::Event> SymbolicMemory::findRace(std::span<const Event> earlier, Event event) const {
    const auto race = std::ranges::find_if(earlier, [&](Event other) {
        return other != event && other != outside && event != outside && !m_ordering(other, event);
    });
    return race == earlier.end() ? std::nullopt : std::optional(*race);
}

}  // namespace stowage
