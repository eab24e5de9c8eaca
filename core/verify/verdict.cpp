#include "core/verify/verdict.h"

#include "core/model/sizing.h"
#include "core/verify/caveats.h"

namespace stowage {
namespace {

std::optional<Budget> tightest(std::span<const Budget> budgets) {
    if (budgets.empty()) return std::nullopt;
    return *std::ranges::min_element(budgets, {}, &Budget::spare);
}

Bytes reservedPeakOf(const TracedDevice& device, Lifetime steps) {
    Bytes peak = 0;
    for (std::size_t level = 0; level < device.reserved.levels.size(); ++level) {
        if (device.reserved.stepsOf(level).overlaps(steps)) peak = std::max(peak, device.reserved.levels[level].value);
    }
    return peak;
}

// A recorded run has one entry for each device. A device that does not record what it reserves held at least its peak.
std::vector<Arena> judgedArenas(const Solution& solution) {
    if (!isRecordedRun(solution)) return solution.plan().arenas;
    const Problem& problem = solution.problem();
    std::vector<Arena> held;
    for (const PoolId id : problem.document.pools.ids()) {
        const std::string& name = problem.document.pools[id];
        if (problem.document.options.pool.value_or(name) != name) continue;
        const TracedDevice* device = findDevice(*problem.document.trace, name);
        const Bytes reserved = device ? reservedPeakOf(*device, plannedSteps(problem)) - device->unseen : 0;
        const auto pool = std::ranges::find(problem.pools, id, &Pool::id);
        held.push_back({id, std::max(reserved, pool == problem.pools.end() ? 0 : pool->lowerBound)});
    }
    return held;
}

bool recordsReservedBytes(const Problem& problem) {
    return std::ranges::any_of(problem.pools, [&](const Pool& pool) {
        const TracedDevice* device = findDevice(*problem.document.trace, problem.document.pools[pool.id]);
        return device && device->reserved.peak > 0;
    });
}

// Says why a plan that is within its capacity may still not fit. The text is empty if there is no such reason.
std::string describeUncounted(const Problem& problem) {
    if (problem.runtime && !problem.runtime->withoutRule.empty())
        return "unknown without the needs of " + listedInQuotes(problem.runtime->withoutRule, 2);
    if (!isComplete(problem)) return "unknown until every size is known";
    if (!unboundDimensions(problem.document).empty()) return "unknown until the dimensions are bound";
    return ranOutOfMemory(problem) ? "unknown, since the run ran out of memory" : "";
}

bool failsToLoad(const Problem& problem) {
    return problem.runtime && !problem.runtime->loads();
}

// Returns "fits on cmsis-nn once exported" and the like.
std::string describeFitOnTarget(const Solution& solution, const Budget& budget, bool isWhatIf) {
    const RuntimeNeeds& runtime = *solution.problem().runtime;
    std::string text = fmt::format("{} on {}", isWhatIf ? "would fit" : "fits", printable(runtime.target));
    if (budget.reserve > 0) text += " with the reserve";
    if (!isWhatIf && !isAsLoaded(solution)) text += " once exported";
    if (!runtime.isExact()) text += ", as estimated";
    return runtime.failures.empty() ? text : text + ", but will not run";
}

bool hasSoundBound(const Solution& solution) {
    const Problem& problem = solution.problem();
    return solution.lowerBound() && solution.boundHolds() && isComplete(problem) && !problem.document.gapsIgnored;
}

std::string describeRival(const Rival& rival) {
    if (!rival.planner->traits.showsRecordedLayout)
        return fmt::format("{} takes {}", rival.planner->id, formatBytes(rival.total));
    return fmt::format("the file's own plan takes {}{}", formatBytes(rival.total),
                       rival.overlaps ? " with overlaps" : "");
}

std::string describeExcess(const Solution& solution, const std::string& excess) {
    if (isRecordedRun(solution)) return "the recorded run is " + excess;
    if (solution.problem().capabilities.isPrediction) return "would be " + excess;
    if (provedNotToFit(solution)) return "cannot fit, proved · " + excess;
    if (solution.rival()) return fmt::format("{} · {}", excess, describeRival(*solution.rival()));
    if (!isComplete(solution.problem())) return excess + ", and incomplete";
    const bool maySearchOn = solution.planner().traits.searches && !solution.boundExceedsCapacity();
    return maySearchOn ? "not found yet · " + excess : excess;
}

// The scratch of an operator that is refused, or that has no rule, is missing from the plan.
bool knowsAllScratch(const Problem& problem) {
    return !problem.runtime || (problem.runtime->loads() && problem.runtime->withoutRule.empty());
}

}  // namespace

bool isRecordedRun(const Solution& solution) {
    return solution.problem().capabilities.hasTrace && solution.planner().traits.showsRecordedLayout;
}

Bytes footprintOf(const Solution& solution) {
    Bytes sum = 0;
    for (const Arena& arena : judgedArenas(solution)) sum += arena.size;
    return memoryFor(solution.problem(), sum);
}

std::optional<Bytes> leastMemoryOf(const Solution& solution) {
    const auto bound = solution.lowerBound();
    return bound ? std::optional(memoryFor(solution.problem(), *bound)) : std::nullopt;
}

bool isAsLoaded(const Solution& solution) {
    const Problem& problem = solution.problem();
    const Document& document = problem.document;
    const auto isPinned = [](const Block& block) { return block.pin.has_value(); };
    return &solution.planner() == &runtimePlannerFor(problem) && problem.capabilities.hasDataFlow &&
           !orderMayDifferFromModel(document) && document.options.ioInForce() == IoMode::Planned &&
           std::ranges::none_of(problem.blocks, isPinned);
}

bool isOptimal(const Solution& solution) {
    return hasSoundBound(solution) && knowsAllScratch(solution.problem()) && solution.meetsBound() &&
           footprintOf(solution) == memoryFor(solution.problem(), solution.total());
}

bool provedNotToFit(const Solution& solution) {
    const auto& runtime = solution.problem().runtime;
    const bool isTailSure = !runtime || (runtime->loads() && runtime->estimateBecause.empty());
    return hasSoundBound(solution) && isTailSure && !solution.problem().capabilities.isPrediction &&
           solution.boundExceedsCapacity();
}

std::string describeWaste(const Solution& solution) {
    if (!solution.lowerBound()) return "tensors overlap";
    if (isOptimal(solution)) return "none, optimal";
    if (isRecordedRun(solution) && !recordsReservedBytes(solution.problem())) return "not recorded";
    const Bytes footprint = footprintOf(solution);
    const Bytes waste = footprint - *leastMemoryOf(solution);
    std::string amount =
        waste == 0 ? "none" : fmt::format("{} ({})", formatBytes(waste), formatPercent(waste, footprint));
    if (solution.rival()) return fmt::format("{}, but {}", amount, describeRival(*solution.rival()));
    return isComplete(solution.problem()) && knowsAllScratch(solution.problem()) ? amount
                                                                                 : amount + " in what is known";
}

std::vector<Budget> budgetsOf(const Solution& solution) {
    if (solution.problem().document.options.capacity.empty()) return {};
    return budgetsOf(solution.problem(), judgedArenas(solution));
}

std::optional<Budget> tightestBudgetOf(const Solution& solution) {
    return tightest(budgetsOf(solution));
}

std::optional<Budget> liveBudgetOf(const Problem& problem) {
    std::vector<Arena> peaks;
    peaks.reserve(problem.pools.size());
    for (const Pool& pool : problem.pools) peaks.push_back({pool.id, pool.lowerBound});
    return tightest(budgetsOf(problem, peaks));
}

bool ranOutOfMemory(const Problem& problem) {
    for (const TracedDevice& device : problem.document.trace->devices) {
        if (problem.document.options.pool.value_or(device.pool) != device.pool) continue;
        for (const OutOfMemory& failure : device.failures) {
            if (plannedSteps(problem).contains(failure.step)) return true;
        }
    }
    return false;
}

std::optional<Budget> budgetOfArena(const Solution& solution, ArenaId arena) {
    const auto& arenas = solution.plan().arenas;
    const PoolId pool = arenas[arena].pool;
    const auto isShared = [&](const Budget& budget) {
        if (budget.pool == allPools) return arenas.size() > 1;
        return budget.pool != solution.problem().document.pools[pool] ||
               std::ranges::count(arenas, pool, &Arena::pool) > 1;
    };
    // The addresses of a recorded run can cross a line that its memory does not, and the other way round.
    const auto misleads = [&](const Budget& budget) {
        return (arenas[arena].size > budget.room()) != (budget.spare() < 0);
    };
    std::vector<Budget> budgets = budgetsOf(solution);
    std::erase_if(budgets, [&](const Budget& budget) { return isShared(budget) || misleads(budget); });
    return tightest(budgets);
}

Verdict verdictOf(const Solution& solution) {
    const auto budget = tightestBudgetOf(solution);
    if (!budget) return Verdict::NoCapacity;
    if (failsToLoad(solution.problem())) return Verdict::Unknown;
    if (budget->spare() < 0) return Verdict::Exceeds;
    return describeUncounted(solution.problem()).empty() ? Verdict::Fits : Verdict::Unknown;
}

std::string describeCounted(const Solution& solution) {
    const Problem& problem = solution.problem();
    const bool isPartial = !notIncluded(problem.document).empty();
    std::string counted = isPartial && problem.capabilities.hasOps ? "the activations" : "the tensors";
    if (problem.document.options.part()) counted = "the planned tensors";
    if (problem.runtime) counted = "the whole arena on " + printable(problem.runtime->target);
    if (problem.capabilities.hasTrace) counted = "a static plan";
    if (isRecordedRun(solution)) counted = recordsReservedBytes(problem) ? "the recorded run" : "the run's live memory";

    const auto budget = tightestBudgetOf(solution);
    if (budget && budget->reserve > 0) return counted + " and the reserve";
    return isPartial && !problem.capabilities.hasTrace ? counted + " alone" : counted;
}

std::string describeVerdict(const Solution& solution) {
    const auto budget = tightestBudgetOf(solution);
    if (!budget) return {};
    const Problem& problem = solution.problem();
    std::string where = budget->pool == allPools ? "" : " in " + printable(budget->pool);
    if (problem.runtime) where = " on " + printable(problem.runtime->target);
    if (failsToLoad(problem)) return "does not load" + where;
    if (budget->spare() < 0)
        return describeExcess(solution, fmt::format("{} over{}", formatBytes(-budget->spare()), where));
    if (std::string uncounted = describeUncounted(problem); !uncounted.empty()) return uncounted;

    const bool isSingular = problem.capabilities.hasTrace && budget->reserve == 0;
    const bool isWhatIf = !describePrediction(solution).empty() || std::ranges::any_of(problem.items, &Item::whatIf);
    if (problem.runtime)
        return fmt::format("{} · {} spare", describeFitOnTarget(solution, *budget, isWhatIf),
                           formatBytes(budget->spare()));
    return fmt::format("{} {}{} · {} spare{}", describeCounted(solution), isWhatIf ? "would " : "",
                       isSingular && !isWhatIf ? "fits" : "fit", formatBytes(budget->spare()), where);
}

}  // namespace stowage
