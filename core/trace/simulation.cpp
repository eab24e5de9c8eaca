#include "core/trace/simulation.h"

#include "core/plan/budget.h"
#include "core/plan/search/thread_pool.h"
#include "core/trace/recorded_workload.h"

#include <thread>

namespace stowage {
namespace {

using Setup = CachingAllocator::Setup;

// The segments from before a late start would have been laid out otherwise under some settings. The two extremes are
// that they stay as they were, and that their blocks are packed anew.
std::vector<Setup> setupsFor(const Workload& workload, const CachingRules& rules) {
    using enum CachingAllocator::AddressOrder;
    const RecordedHeap& recorded = *workload.recorded;
    std::vector<Setup> setups{{rules, {}, Ascending, workload.recorded}, {rules, {}, Descending, workload.recorded}};
    const bool changesLayout = rules.expands() != recorded.rules.expands() || !rules.roundsLike(recorded.rules);
    if (changesLayout && !recorded.olderSegments.empty())
        setups.push_back({rules, {}, Ascending, workload.recorded, true});
    return setups;
}

// Packing anew closes the old holes too. Only expandable segments would have done that; rounding can only lose by it.
bool showsBestCase(const Setup& setup) {
    return !setup.placesOlderBlocksAnew || setup.rules.expands();
}

std::vector<std::string> usefulConfs(const Workload& workload) {
    constexpr std::size_t longRun = 400'000;
    const bool isLong = workload.calls.size() > longRun;
    const Bytes largest = workload.calls.empty() ? 0 : std::ranges::max(workload.calls, {}, &Call::size).size;
    std::vector<std::string> confs{"expandable_segments:False", "expandable_segments:True"};
    // A limit above every request changes nothing.
    for (const Bytes mebibytes : {32, 64, 128, 256, 512}) {
        if (mebibytes == 128 || (!isLong && mebibytes << 20 <= largest))
            confs.push_back(fmt::format("max_split_size_mb:{}", mebibytes));
    }
    confs.emplace_back("roundup_power2_divisions:4");
    if (!isLong) confs.emplace_back("roundup_power2_divisions:16");
    std::erase_if(confs, [&](const std::string& conf) {
        return CachingRules::parse(conf)->conf() == workload.recorded->rules.conf();
    });
    return confs;
}

class Simulator {
public:
    Simulator(const Problem& problem, const TracedDevice& device, const PlanContext& context)
        : m_problem(problem), m_device(device), m_context(context), m_workload(recordedWorkloadOf(problem, device)) {}

    Result<Simulation> run(std::span<const std::string> confs) {
        m_result = {.pool = m_device.pool,
                    .recordedConf = recordedRules().conf(),
                    .peakLive = m_workload.peak + m_device.unseen,
                    .ranOutOfMemory = !m_device.failures.empty(),
                    .runs = {SimulatedRun()}};
        std::vector<CachingRules> rules{recordedRules()};
        for (const std::string& conf :
             confs.empty() ? usefulConfs(m_workload) : std::vector(confs.begin(), confs.end())) {
            if (std::ranges::count(m_result.runs, trimmed(conf), &SimulatedRun::conf) > 0) continue;
            const Result<CachingRules> parsed = CachingRules::parse(conf);
            if (!parsed) return fail(parsed.error());
            rules.push_back(*parsed);
            m_result.runs.push_back({.conf = std::string(trimmed(conf))});
        }
        reproduce();
        m_result.estimateBecause = whyEstimate();
        chooseCapacity();
        measure(rules);
        if (m_context.stop.stop_requested()) return cancelled();
        std::ranges::stable_sort(m_result.runs, {}, [](const SimulatedRun& each) {
            return std::pair(each.leastCapacity.high, each.leastCapacity.low);
        });
        return std::move(m_result);
    }

private:
    const CachingRules& recordedRules() const { return m_workload.recorded->rules; }

    void reproduce() {
        CachingAllocator allocator({.rules = recordedRules(), .recorded = m_workload.recorded});
        std::vector<Place> places(m_workload.allocations);
        const bool hasAddresses = !m_device.segments.empty() && !m_problem.capabilities.isPrediction;
        for (const Call& call : m_workload.calls) {
            if (!call.block && call.kind != Call::Kind::EmptyCache) {
                if (call.kind == Call::Kind::Allocate) allocator.skipAllocation();
                continue;
            }
            if (!serve(allocator, call, places)) return;
            if (call.kind != Call::Kind::Allocate || call.step == 0) continue;
            ++m_result.allocations;
            const Tensor* tensor = tensorOf(m_problem, m_problem.blocks[*call.block].owner);
            if (hasAddresses && tensor && tensor->recordedOffset &&
                addressAt(m_device, *tensor->recordedOffset) == allocator.addressOf(places[call.allocation]))
                ++m_result.reproduced;
        }
    }

    std::string whyEstimate() const {
        if (!isCudaDevice(m_device)) return "the run was not on a CUDA device, where it would also allocate workspaces";
        if (!isAsRecorded(m_problem, m_device)) return "the blocks are not those that were recorded";
        if (m_device.segments.empty()) return "the trace does not show the allocator's segments or settings";
        if (const Bytes older = m_device.reserved.at(0); older > 0)
            return fmt::format("{} was reserved before the recording began", formatBytes(older));
        if (m_result.reproduced < m_result.allocations)
            return "the replay does not reproduce every address, so the real allocator had other rules or settings";
        return {};
    }

    void chooseCapacity() {
        for (const Budget& budget : budgetsOf(m_problem, {})) {
            if (budget.pool != allPools && budget.pool != m_device.pool) continue;
            m_result.capacity = std::min(m_result.capacity.value_or(maxBytes), budget.capacity - budget.reserve);
            m_result.capacityIsGiven = true;
        }
        if (m_result.capacity || m_device.failures.empty() || m_device.reserved.peak == 0) return;
        const OutOfMemory& failure = m_device.failures.front();
        m_result.capacity = m_device.reserved.at(failure.step) + failure.deviceFree.value_or(0);
        // If that would have been enough, a limit kept the allocator from the rest. It is sure only of what it held.
        if (isAsRecorded(m_problem, m_device) && outcomeOf(recordedRules()) == RunOutcome::Passes)
            m_result.capacity = m_device.reserved.peak;
        m_result.capacity = std::max(*m_result.capacity, m_device.reserved.peak);
    }

    RunOutcome outcomeOf(const CachingRules& rules) const {
        return outcomeOn(m_workload, rules, *m_result.capacity - m_device.unseen);
    }

    void measure(std::span<const CachingRules> rules) {
        constexpr std::size_t mostCalls = 3'000'000;
        std::vector<std::pair<std::size_t, Setup>> tasks;
        for (std::size_t run = 0; run < rules.size(); ++run) {
            for (Setup& setup : setupsFor(m_workload, rules[run])) tasks.emplace_back(run, std::move(setup));
        }
        std::vector<CapacityNeeds> needs(tasks.size());
        std::atomic<std::size_t> done = 0;
        search::parallelFor(
            tasks.size(), m_context.threads, [&, caller = std::this_thread::get_id()](std::size_t task) {
                needs[task] = findCapacityNeeds(m_workload, tasks[task].second, mostCalls, m_context.stop);
                const double fraction = static_cast<double>(++done) / static_cast<double>(tasks.size());
                if (m_context.onProgress && std::this_thread::get_id() == caller) m_context.onProgress(fraction);
            });
        for (std::size_t task = 0; task < tasks.size(); ++task) {
            const std::size_t index = tasks[task].first;
            const bool isFirst = task == 0 || tasks[task - 1].first != index;
            const auto widen = [&](ByteRange& range, ByteRange more) {
                more = {more.low + m_device.unseen, more.high + m_device.unseen};
                if (!showsBestCase(tasks[task].second)) more.low = range.low;
                range = isFirst ? more : ByteRange{std::min(range.low, more.low), std::max(range.high, more.high)};
            };
            SimulatedRun& run = m_result.runs[index];
            widen(run.peakReserved, {needs[task].peakReserved, needs[task].peakReserved});
            widen(run.leastCapacity, needs[task].leastCapacity);
            run.isSampled = run.isSampled || needs[task].isSampled;
            if (isFirst && m_result.capacity && !m_context.stop.stop_requested()) run.outcome = outcomeOf(rules[index]);
        }
    }

    const Problem& m_problem;
    const TracedDevice& m_device;
    const PlanContext& m_context;
    Workload m_workload;
    Simulation m_result;
};

}  // namespace

Result<Simulation> simulate(const Problem& problem, std::span<const std::string> confs, const PlanContext& context) {
    const TracedDevice* device = deviceOfMostInterest(problem.document);
    if (!device) return fail("this is no recording of a PyTorch run; torch.cuda.memory._dump_snapshot writes one");
    if (!problem.document.options.steps) return Simulator(problem, *device, context).run(confs);
    Document whole = problem.document;
    whole.options.steps.reset();
    return buildProblem(std::move(whole)).and_then([&](const Problem& all) { return simulate(all, confs, context); });
}

RunOutcome outcomeOn(const Workload& workload, const CachingRules& rules, Bytes capacity) {
    bool mayPass = false;
    bool mayFail = false;
    for (Setup& setup : setupsFor(workload, rules)) {
        setup.capacity = capacity;
        const bool passes = getsThrough(workload, setup);
        mayPass = mayPass || (passes && showsBestCase(setup));
        mayFail = mayFail || !passes;
    }
    if (!mayPass) return RunOutcome::Fails;
    return mayFail ? RunOutcome::MayPass : RunOutcome::Passes;
}

}  // namespace stowage
