#include "core/explain/dimension_sweep.h"

#include "core/base/typed_number.h"
#include "core/model/sizing.h"
#include "core/trace/recorded_workload.h"
#include "core/trace/simulation.h"
#include "core/verify/caveats.h"

#include <bit>

namespace stowage {
namespace {

constexpr double quickEffort = 0.01;

SweepPoint pointOf(std::int64_t value, const Result<Solution>& solution) {
    if (const Status usable = solution.and_then(&Solution::checkUsable); !usable)
        return {.value = value, .state = SweepPoint::State::Failed, .trouble = usable.error().message};
    const Problem& problem = solution->problem();
    SweepPoint point{.value = value,
                     .state = isComplete(problem) ? SweepPoint::State::Complete : SweepPoint::State::Incomplete,
                     .trouble = describeUnknownSizes(problem),
                     .peak = problem.live.peak,
                     .arena = solution->total(),
                     .cannotFit = provedNotToFit(*solution)};
    point.budget = tightestBudgetOf(*solution);
    point.counted = describeCounted(*solution);
    return point;
}

void replayInAllocator(const Problem& problem, SweepPoint& point) {
    const TracedDevice* device = deviceOfMostInterest(problem.document);
    if (!device || !isCudaDevice(*device) || !point.budget || point.exceeds() || problem.document.options.steps) return;
    const Workload workload = recordedWorkloadOf(problem, *device);
    const auto passes = [&](const CachingRules& rules) {
        return outcomeOn(workload, rules, point.budget->room()) == RunOutcome::Passes;
    };
    point.counted = "the blocks in PyTorch's allocator";
    point.failsInAllocator = !passes(workload.recorded->rules);
    point.expandableSegmentsHelp = point.failsInAllocator && passes(*CachingRules::parse("expandable_segments:True"));
}

// PyTorch follows no plan, so a run is judged by its live blocks, and on a GPU by a replay through the allocator too.
SweepPoint pointOfRun(std::int64_t value, const Result<Problem>& problem) {
    if (!problem) return pointOf(value, fail(problem.error()));
    SweepPoint point{.value = value,
                     .peak = problem->live.peak,
                     .arena = lowerBoundOf(*problem),
                     .budget = liveBudgetOf(*problem),
                     .counted = "the live blocks"};
    replayInAllocator(*problem, point);
    if (point.budget && point.budget->reserve > 0) point.counted += " and the reserve";
    if (ranOutOfMemory(*problem)) {
        point.state = SweepPoint::State::Incomplete;
        point.trouble = "both runs ran out of memory, so the later steps are unknown";
    }
    return point;
}

class SweepCache {
public:
    SweepCache(const DimensionSweep& sweep, const PlanContext& context) : m_sweep(sweep), m_context(context) {}

    // After a cancellation every point fails at once, which ends each loop below within a few dozen iterations.
    const SweepPoint& at(std::int64_t value) {
        const auto [entry, isNew] = m_points.try_emplace(value);
        if (isNew) entry->second = measure(value);
        return entry->second;
    }

private:
    SweepPoint measure(std::int64_t value) const {
        if (m_context.stop.stop_requested()) return pointOf(value, cancelled());
        Document document = m_sweep.document;
        Options options = document.options;
        options.dims[m_sweep.dimension] = std::to_string(value);
        for (const std::string& name : document.dimensions) options.dims.try_emplace(name, "1");  // Avoids a warning.
        auto resizing = resizingFor(document, std::move(options));
        if (!resizing) return pointOf(value, fail(resizing.error()));
        applyEdit(document, std::move(resizing->edit));
        if (!m_sweep.planner) return pointOfRun(value, buildProblem(std::move(document)));

        PlanContext context{.stop = m_context.stop,
                            .threads = m_context.threads,
                            .search = {.seed = m_context.search.seed, .effort = quickEffort * m_context.search.effort}};
        SweepPoint point = pointOf(value, solve(document, context));
        if (point.exceeds() && !point.cannotFit && m_sweep.planner->traits.searches) {
            context.search.effort = m_context.search.effort;
            context.search.stopWhenFits = true;
            point = pointOf(value, solve(document, context));
        }
        point.warnings = std::move(resizing->warnings);
        if (const auto unbound = otherUnboundDimensions(m_sweep); !unbound.empty())
            point.counted += fmt::format(" (with {} taken as 1)", printable(listed(unbound)));
        return point;
    }

    const DimensionSweep& m_sweep;
    const PlanContext& m_context;
    std::map<std::int64_t, SweepPoint> m_points;
};

// Returns a value that fits, or else the best evidence that none does. The model may reject small values, so the
// doubling ends only at a value that exceeds the capacity.
const SweepPoint& findFittingValue(SweepCache& cache, std::int64_t present) {
    if (cache.at(present).fits()) return cache.at(present);
    for (std::int64_t value = 1; value <= mostSweptValue; value *= 2) {
        const SweepPoint& point = cache.at(value);
        if (point.fits()) return point;
        if (point.exceeds()) return point.state == SweepPoint::State::Complete || value == 1 ? point : cache.at(1);
    }
    return cache.at(present);
}

FitLimit findLimit(SweepCache& cache, std::int64_t present) {
    const SweepPoint& start = findFittingValue(cache, present);
    if (!start.fits()) return {.beyond = start};
    std::int64_t low = start.value;
    std::int64_t high = low;
    while (cache.at(high).fits()) {
        if (high == mostSweptValue) return {.fitting = cache.at(high)};
        low = std::exchange(high, std::min(2 * high, mostSweptValue));
    }
    while (high - low > 1) {
        const std::int64_t middle = low + (high - low) / 2;
        (cache.at(middle).fits() ? low : high) = middle;
    }
    return {cache.at(low), cache.at(high)};
}

SweepRange rangeAround(std::int64_t present, const std::optional<FitLimit>& limit) {
    constexpr std::int64_t finestGrain = 16;
    const bool limited = limit && limit->fitting && limit->beyond;
    const std::int64_t least = limited ? std::max(present, limit->beyond->value * 9 / 8) : 4 * present;
    const auto grain = static_cast<std::int64_t>(std::bit_ceil(static_cast<std::uint64_t>(least)) / 8);
    return {1, std::min(alignUp(least, std::max(grain, finestGrain)), mostSweptValue)};
}

// A range from 1 is divided as if from 0, which gives round values.
std::vector<std::int64_t> valuesIn(SweepRange range, int count) {
    const std::int64_t origin = range.from == 1 ? 0 : range.from;
    std::vector<std::int64_t> values{range.from};
    for (int index = 1; index < count; ++index) {
        const std::int64_t value = origin + (range.to - origin) * index / (count - 1);
        if (value > values.back()) values.push_back(value);
    }
    return values;
}

}  // namespace

Result<SweepRange> parseSweepRange(std::string_view text) {
    const std::size_t colon = text.find(':');
    const auto from = parseWholeNumber(text.substr(0, colon));
    const auto to = parseWholeNumber(colon == std::string_view::npos ? "" : text.substr(colon + 1));
    if (!from || !to || *from < 0 || *to <= *from) return fail("{} is not a range such as 1:512", inQuotes(text));
    if (*to > mostSweptValue) return fail("a range must end by {}", groupDigits(mostSweptValue));
    return SweepRange{*from, *to};
}

Result<DimensionSweep> sweepDimension(const Document& document, const SweepRequest& request,
                                      const PlanContext& context) {
    Options options = document.options;
    options.dims.try_emplace(request.dimension, "1");
    const auto values = dimensionValues(document, options);
    if (!values) return fail(values.error());
    if (!capabilitiesOf(document).canResize)
        return fail("the sizes in this file are fixed; to sweep a dimension, open the model itself");
    const auto planner = buildProblem(document).and_then(chosenPlanner);
    if (!planner) return fail(planner.error());

    DimensionSweep sweep{
        .document = document, .dimension = request.dimension, .planner = document.trace->pair ? nullptr : *planner};
    SweepCache cache(sweep, context);
    const std::int64_t present = std::clamp<std::int64_t>(values->at(request.dimension), 1, mostSweptValue);
    if (!options.capacity.empty()) sweep.limit = findLimit(cache, present);
    const auto swept = valuesIn(request.range.value_or(rangeAround(present, sweep.limit)), request.points);
    for (const std::int64_t value : swept) {
        if (context.onProgress)
            context.onProgress(static_cast<double>(sweep.points.size()) / static_cast<double>(swept.size()));
        sweep.points.push_back(cache.at(value));
    }
    if (context.stop.stop_requested()) return cancelled();
    if (std::ranges::count(sweep.points, SweepPoint::State::Failed, &SweepPoint::state) == std::ssize(swept))
        return fail("with {} = {}: {}", printable(request.dimension), swept.front(), sweep.points.front().trouble);
    return sweep;
}

std::vector<std::string> otherUnboundDimensions(const DimensionSweep& sweep) {
    std::vector<std::string> unbound = unboundDimensions(sweep.document);
    std::erase(unbound, sweep.dimension);
    return unbound;
}

Verdict verdictOf(const DimensionSweep& sweep) {
    if (!sweep.limit) return Verdict::NoCapacity;
    if (!sweep.limit->fitting) return sweep.limit->beyond->exceeds() ? Verdict::Exceeds : Verdict::Unknown;
    return otherUnboundDimensions(sweep).empty() ? Verdict::Fits : Verdict::Unknown;
}

}  // namespace stowage
