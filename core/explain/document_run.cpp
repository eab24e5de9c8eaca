#include "core/explain/document_run.h"

#include "core/alloc/buddy/lifetimes.h"
#include "core/trace/recorded_workload.h"

namespace stowage {
namespace {

// An allocator cannot align better than its own rule does, and PyTorch's must see a recording from its start.
Result<std::shared_ptr<const Problem>> problemToServe(std::shared_ptr<const Problem> problem,
                                                      const AllocatorType& allocator, bool needsAllSteps) {
    Document document = problem->document;
    Options& options = document.options;
    if (problem->pools.size() > 1)
        options.pool = document.pools[std::ranges::max(problem->pools, {}, &Pool::lowerBound).id];
    if (options.alignmentInForce() > allocator.alignment && !options.target) options.alignment = allocator.alignment;
    if (needsAllSteps && problem->capabilities.hasTrace) options.steps.reset();
    if (options == problem->document.options) return problem;
    return buildProblem(std::move(document)).map([](Problem built) {
        return std::make_shared<const Problem>(std::move(built));
    });
}

Status giveMemory(AllocatorConfig& config, const DocumentRun& run, const std::stop_token& stop) {
    config.recorded = run.workload.recorded;
    config.holes.clear();
    if (config.type->takes(AllocatorSetting::Buddy))
        return smallestBuddyConfigFor(*run.problem, run.problem->pools.front().id).map([&](BuddyConfig space) {
            config.buddy = space;
        });
    if (config.capacity) return validate(config);
    return sufficientCapacity(run.workload, config, stop).map([&](Bytes capacity) { config.capacity = capacity; });
}

// A plan names what made it. These rows are in no table, and cannot be run.
const Planner& plannerStandingFor(const AllocatorType& allocator) {
    static const std::vector<Planner> rows = [] {
        std::vector<Planner> made;
        for (const AllocatorType* type : allocatorTypes()) made.push_back({type->id, type->title, type->summary});
        return made;
    }();
    return *std::ranges::find(rows, allocator.id, &Planner::id);
}

// Gives each segment a base by first fit, for as long as it holds blocks.
std::vector<Bytes> stackSegments(const ScriptRun& run) {
    struct Use {
        std::optional<std::size_t> first;
        std::size_t last = 0;
        Bytes extent = 0;
        std::size_t live = 0;
    };
    std::vector<Use> uses(run.segmentCount());
    for (std::size_t request = 0; const ScriptRun::Outcome& outcome : run.outcomes()) {
        if (outcome.address) {
            Use& use = uses[outcome.segment];
            const Bytes end = run.offsetOf(*outcome.address) + *run.script().requests[outcome.allocation].size;
            use = {use.first.value_or(request), request, std::max(use.extent, end),
                   outcome.allocation == request ? use.live + 1 : use.live - 1};
        }
        ++request;
    }
    constexpr Bytes segmentAlignment = 512;
    const auto stack = firstFitType.make({.capacity = maxBytes - 1}, nullptr);
    std::vector<Place> places(uses.size());
    for (std::size_t request = 0; const ScriptRun::Outcome& outcome : run.outcomes()) {
        const Use* use = outcome.address ? &uses[outcome.segment] : nullptr;
        if (use && use->first == request)
            places[outcome.segment] = stack->allocate(alignUp(use->extent, segmentAlignment), 0).value_or(Place());
        if (use && use->last == request && use->live == 0) stack->release(places[outcome.segment], use->extent);
        ++request;
    }
    std::vector<Bytes> bases(places.size());
    std::ranges::transform(places, bases.begin(), &Place::address);
    return bases;
}

}  // namespace

Result<DocumentRun> runDocument(std::shared_ptr<const Problem> problem, Script setup, const std::stop_token& stop) {
    const auto isPyTorch = [](const AllocatorConfig& config) { return config.type->takes(AllocatorSetting::Conf); };
    const bool hasPyTorch = isPyTorch(setup.config) || std::ranges::any_of(setup.beside, isPyTorch);
    const auto served = problemToServe(std::move(problem), *setup.config.type, hasPyTorch);
    if (!served) return fail(served.error());
    const Problem& plain = **served;
    const PoolId pool = plain.pools.front().id;
    const TracedDevice* device = hasPyTorch ? findDevice(*plain.document.trace, plain.document.pools[pool]) : nullptr;
    DocumentRun run{*served, device ? recordedWorkloadOf(plain, *device) : workloadOf(plain, pool)};

    Status ready = giveMemory(setup.config, run, stop);
    for (AllocatorConfig& config : setup.beside) ready = ready.and_then([&] { return giveMemory(config, run, stop); });
    if (!ready) return fail(ready.error());
    setup.requests = requestsOf(run.workload, plain);
    run.runs = runSideBySide(std::move(setup), stop);
    if (stop.stop_requested()) return cancelled();
    return run;
}

Result<Solution> layoutOf(const DocumentRun& run) {
    const ScriptRun& served = *run.runs.front();
    const Problem& problem = *run.problem;
    if (!served.failures().empty())
        return fail("there is no room for {}", inQuotes(served.script().requests[served.failures().front()].name));
    const auto pinned =
        std::ranges::find_if(problem.blocks, [](const Block& block) { return block.pin && block.size > 0; });
    if (pinned != problem.blocks.end())
        return fail("a run-time allocator cannot honour pins, and {} is pinned",
                    inQuotes(nameOf(problem, pinned->owner)));

    const std::vector<Bytes> bases = stackSegments(served);
    Plan plan{.arenas = {Arena{problem.pools.front().id}}};
    plan.placements.resize(problem.blocks.size());
    for (std::size_t request = 0; const Call& call : run.workload.calls) {
        const ScriptRun::Outcome& outcome = served.outcomes()[request++];
        if (call.kind != Call::Kind::Allocate || !call.block || !outcome.address) continue;
        const Bytes offset = bases[outcome.segment] + served.offsetOf(*outcome.address);
        if (offset % problem.blocks[*call.block].alignment != 0)
            return fail("this allocator does not align to {}", formatBytes(problem.blocks[*call.block].alignment));
        plan.placements[*call.block].offset = offset;
        plan.arenas.front().size = std::max(plan.arenas.front().size, offset + problem.blocks[*call.block].size);
    }
    return Solution::verified(run.problem, plannerStandingFor(*served.script().config.type), std::move(plan));
}

}  // namespace stowage
