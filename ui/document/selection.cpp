#include "ui/document/selection.h"

namespace stowage::ui {

std::vector<ItemId> Selection::itemsIn(const Problem& problem) const {
    std::vector<ItemId> items;
    // Both lists are in ascending order, and in a large selection the next item is usually the one that is wanted.
    auto next = problem.items.begin();
    const auto nextIs = [&](Origin origin) { return next != problem.items.end() && next->origin == origin; };
    for (const Origin origin : m_all) {
        if (!nextIs(origin)) next = std::ranges::lower_bound(next, problem.items.end(), origin, {}, &Item::origin);
        if (nextIs(origin)) items.push_back(static_cast<ItemId>(next++ - problem.items.begin()));
    }
    return items;
}

void Selection::set(std::vector<Origin> origins, std::optional<Origin> current) {
    if (!std::ranges::is_sorted(origins)) std::ranges::sort(origins);
    origins.erase(std::ranges::unique(origins).begin(), origins.end());
    if (!current || !std::ranges::binary_search(origins, *current))
        current = origins.empty() ? std::nullopt : std::optional(origins.front());
    if (origins == m_all && current == m_current) return;
    m_all = std::move(origins);
    m_current = current;
    Q_EMIT changed();
}

void Selection::setItems(const Problem& problem, std::span<const ItemId> items) {
    std::vector<Origin> origins;
    origins.reserve(items.size());
    for (const ItemId item : items) origins.push_back(problem.items[item].origin);
    set(std::move(origins));
}

void Selection::setLiveAtPeak(const Problem& problem) {
    std::vector<Origin> live;
    for (const Item& item : problem.items) {
        if (isLiveAt(item, problem.live.peakStep)) live.push_back(item.origin);
    }
    set(std::move(live));
}

void Selection::toggle(Origin origin) {
    std::vector<Origin> origins = m_all;
    if (std::erase(origins, origin) == 0) origins.push_back(origin);
    set(std::move(origins), origin);
}

}  // namespace stowage::ui
