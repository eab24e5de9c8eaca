#include "core/verify/verdict.h"

#include "core/model/sizing.h"

namespace stowage {
namespace {

std::optional<Budget> tightest(std::span<const Budget> budgets) {
    if (budgets.empty()) return std::nullopt;
    return *std::ranges::min_element(budgets, {}, &Budget::spare);
}

}  // namespace

std::vector<Budget> budgetsOf(const Solution& solution) {
    return budgetsOf(solution.problem(), solution.plan().arenas);
}

std::optional<Budget> tightestBudgetOf(const Solution& solution) {
    return tightest(budgetsOf(solution));
}

bool provedNotToFit(const Solution& solution) {
    if (!solution.lowerBound() || solution.problem().document.gapsIgnored) return false;
    std::vector<Arena> least;
    for (const Pool& pool : solution.problem().pools) least.push_back({pool.id, solution.lowerBoundOf(least.size())});
    const auto budget = tightest(budgetsOf(solution.problem(), least));
    return budget && budget->spare() < 0;
}

Verdict verdictOf(const Solution& solution) {
    const auto budget = tightestBudgetOf(solution);
    if (!budget) return Verdict::NoCapacity;
    if (budget->spare() < 0) return Verdict::Exceeds;
    const bool judged = isComplete(solution.problem()) && unboundDimensions(solution.problem().document).empty();
    return judged ? Verdict::Fits : Verdict::Unknown;
}

std::string describeVerdict(const Solution& solution) {
    const auto budget = tightestBudgetOf(solution);
    if (!budget) return {};
    const std::string where = budget->pool == allPools ? "" : " in " + printable(budget->pool);
    if (budget->spare() < 0) {
        std::string excess = fmt::format("{} over{}", formatBytes(-budget->spare()), where);
        if (provedNotToFit(solution)) return "cannot fit, proved · " + excess;
        return solution.planner().traits.searches ? "not found yet · " + excess : excess;
    }
    if (!isComplete(solution.problem())) return "unknown";
    if (verdictOf(solution) == Verdict::Unknown) return "unknown until the dimensions are bound";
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
