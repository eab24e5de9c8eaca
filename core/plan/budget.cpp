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
        const bool coversAll =
            pool == allPools || (problem.pools.size() == 1 && document.pools[problem.pools.front().id] == pool);
        for (const Arena& arena : arenas) {
            if (pool == allPools || document.pools[arena.pool] == pool) budget.arenas += arena.size;
        }
        for (const auto& [reserved, size] : document.options.reserve) {
            if (reserved == pool || (coversAll && isPlanned(reserved))) budget.reserve += size;
        }
        for (const TracedDevice& device : document.trace->devices) {
            if (device.pool == pool || (pool == allPools && isPlanned(device.pool))) budget.unseen += device.unseen;
        }
        budgets.push_back(std::move(budget));
    }
    return budgets;
}

bool exceedsCapacity(const Problem& problem, std::span<const Arena> arenas) {
    return std::ranges::any_of(budgetsOf(problem, arenas), [](const Budget& budget) { return budget.spare() < 0; });
}

}  // namespace stowage
