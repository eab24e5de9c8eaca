#include "core/plan/budget.h"

namespace stowage {

std::vector<Budget> budgetsOf(const Problem& problem, std::span<const Arena> arenas) {
    const Document& document = problem.document;
    const auto isPlanned = [&](std::string_view pool) {
        return pool == allPools || !document.options.pool || *document.options.pool == pool;
    };
    std::vector<Budget> budgets;
    for (const auto& [pool, capacity] : document.options.capacity) {
        if (!isPlanned(pool)) continue;
        Budget budget{.pool = pool, .capacity = capacity};
        const auto covers = [&](std::string_view other) {
            return other == budget.pool || (budget.pool == allPools && isPlanned(other));
        };
        for (const Arena& arena : arenas) budget.arenas += covers(document.pools[arena.pool]) ? arena.size : 0;
        budget.runtime = memoryFor(problem, budget.arenas) - budget.arenas;
        for (const TracedDevice& device : document.trace->devices)
            budget.unseen += covers(device.pool) ? device.unseen : 0;
        const bool isOnlyPool = problem.pools.size() == 1 && document.pools[problem.pools.front().id] == pool;
        for (const auto& [reserved, size] : document.options.reserve) {
            if (covers(reserved) || (isOnlyPool && isPlanned(reserved))) budget.reserve += size;
        }
        budgets.push_back(std::move(budget));
    }
    return budgets;
}

bool exceedsCapacity(const Problem& problem, std::span<const Arena> arenas) {
    return std::ranges::any_of(budgetsOf(problem, arenas), [](const Budget& budget) { return budget.spare() < 0; });
}

}  // namespace stowage
