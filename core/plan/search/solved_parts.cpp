#include "core/plan/search/solved_parts.h"

namespace stowage::search {

namespace {

auto waitingIn(const Frontier& frontier, Sections part) {
    return frontier.startingIn(part) |
           std::views::filter([&](auto index) { return frontier.low(index) != Frontier::gone; });
}

std::uint64_t keyOf(const Frontier& frontier, Sections part) {
    std::uint64_t key = 0;

    for (const Frontier::Index index : waitingIn(frontier, part)) key += Dice(index).next();
    return key;
}

}  // namespace

bool SolvedParts::recall(const Frontier& frontier, Sections part, Bytes capacity, Offsets& offsets) const {
    const auto found = m_entries.find(keyOf(frontier, part));
    if (found == m_entries.end()) return false;
    const auto stillFits = [&](Frontier::Index index, std::pair<Frontier::Index, Bytes> placed) {
        return placed.first == index && placed.second >= frontier.rest(index) &&
               placed.second + frontier.piece(index).size <= capacity;
    };
    if (!std::ranges::equal(waitingIn(frontier, part), found->second, stillFits)) return false;
    for (const auto& [index, offset] : found->second) offsets[frontier.idOf(index)] = offset;
    return true;
}

void SolvedParts::remember(const Frontier& frontier, Sections part, const Offsets& offsets) {
    constexpr std::size_t mostStored = 500'000;
    if (m_stored > mostStored) *this = {};
    Entry& entry = m_entries[keyOf(frontier, part)];
    entry.clear();
    for (const Frontier::Index index : waitingIn(frontier, part))
        entry.emplace_back(index, offsets[frontier.idOf(index)]);
    m_stored += entry.size();
}

}  // namespace stowage::search
