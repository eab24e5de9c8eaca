#include "core/analysis/budget.h"

namespace stowage {
namespace {

std::optional<Budget> tightest(std::span<const Budget> budgets) {
    if (budgets.empty()) return std::nullopt;
    return *std::ranges::min_element(budgets, {}, &Budget::spare);
}

}  // namespace

std::vector<Budget> budgetsOf(const Solution& solution) {
    const Problem& problem = solution.problem();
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
        for (const Arena& arena : solution.plan().arenas) {
            if (coversAll || document.pools[arena.pool] == pool) budget.arenas += arena.size;
        }
        for (const auto& [reserved, size] : document.options.reserve) {
            if (reserved == pool || (coversAll && isPlanned(reserved))) budget.reserve += size;
        }
        budgets.push_back(std::move(budget));
    }
    return budgets;
}

Verdict verdictOf(const Solution& solution) {
    const auto budget = tightest(budgetsOf(solution));
    if (!budget) return Verdict::NoCapacity;
    if (budget->spare() < 0) return Verdict::Exceeds;
    return isComplete(solution.problem()) ? Verdict::Fits : Verdict::Unknown;
}

std::string describeVerdict(const Solution& solution) {
    const auto budget = tightest(budgetsOf(solution));
    if (!budget) return {};
    const std::string where = budget->pool == allPools ? "" : " in " + printable(budget->pool);
    if (budget->spare() < 0) return fmt::format("{} over{}", formatBytes(-budget->spare()), where);
    if (!isComplete(solution.problem())) return "unknown";
    return fmt::format("fits · {} spare{}", formatBytes(budget->spare()), where);
}

std::optional<Budget> budgetOfArena(const Solution& solution, ArenaId arena) {
    const auto& arenas = solution.plan().arenas;
    const PoolId pool = arenas[arena].pool;
    std::vector<Budget> budgets = budgetsOf(solution);
    std::erase_if(budgets, [&](const Budget& budget) {
        if (budget.pool == allPools) return arenas.size() > 1;
        return budget.pool != solution.problem().document.pools[pool] ||
               std::ranges::count(arenas, pool, &Arena::pool) > 1;
    });
    return tightest(budgets);
}

}  // namespace stowage
