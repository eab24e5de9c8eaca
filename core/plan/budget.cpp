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
            if (coversAll || document.pools[arena.pool] == pool) budget.arenas += arena.size;
        }
        for (const auto& [reserved, size] : document.options.reserve) {
            if (reserved == pool || (coversAll && isPlanned(reserved))) budget.reserve += size;
        }
        budgets.push_back(std::move(budget));
    }
    return budgets;
}

}  // namespace stowage
