#include "core/explain/difference.h"

#include <unordered_map>

namespace stowage {
namespace {

Difference::Change changeOf(const Solution& before, ItemId old, const Solution& after, ItemId now) {
    const Item& was = before.problem().items[old];
    const Item& is = after.problem().items[now];
    if (was.size != is.size || was.life != is.life) return Difference::Change::Edited;
    return before.placementOf(old) == after.placementOf(now) ? Difference::Change::None : Difference::Change::Moved;
}

}  // namespace

Difference differenceOf(const Solution& before, const Solution& after) {
    const auto unmatched = [](const Solution& solution) {
        Difference::Side side;
        side.counterparts.resize(solution.problem().items.size());
        side.changes.resize(solution.problem().items.size(), Difference::Change::Unmatched);
        return side;
    };
    Difference difference{unmatched(before), unmatched(after), after.total() - before.total()};
    const auto match = [&](ItemId old, ItemId now) {
        difference.before.counterparts[old] = now;
        difference.after.counterparts[now] = old;
        difference.before.changes[old] = difference.after.changes[now] = changeOf(before, old, after, now);
    };
    // Most tensors are where they were in the list, and need no lookup.
    std::unordered_map<std::string, ItemId> displaced;
    for (const ItemId id : before.problem().items.ids()) {
        std::string name = nameOf(before.problem(), id);
        if (indexOf(id) < after.problem().items.size() && nameOf(after.problem(), id) == name) {
            match(id, id);
        } else {
            displaced.emplace(std::move(name), id);
        }
    }
    for (const ItemId id : after.problem().items.ids()) {
        if (difference.after.counterparts[id]) continue;
        if (const auto old = displaced.find(nameOf(after.problem(), id)); old != displaced.end())
            match(old->second, id);
    }
    return difference;
}

std::string describeChanges(const Difference& difference) {
    std::vector<std::string> parts;
    const auto add = [&](const Difference::Side& side, Difference::Change change, std::string_view word) {
        if (const auto count = std::ranges::count(side.changes, change))
            parts.push_back(fmt::format("{} {}", groupDigits(count), word));
    };
    add(difference.after, Difference::Change::Moved, "moved");
    add(difference.after, Difference::Change::Edited, "edited");
    add(difference.after, Difference::Change::Unmatched, "added");
    add(difference.before, Difference::Change::Unmatched, "removed");
    return parts.empty() ? "none moved" : listed(parts);
}

}  // namespace stowage
