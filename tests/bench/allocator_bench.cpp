#include "core/alloc/buddy/run.h"
#include "core/explain/document_run.h"
#include "core/io/import.h"
#include "core/trace/recorded_workload.h"
#include "core/trace/simulation.h"
#include "tests/bench/bench.h"
#include "tests/reference/generators.h"
#include "tests/reference/snapshots.h"

#include <random>
#include <sstream>

namespace stowage::bench {
namespace {

// 100,000 requests, with up to 17,000 allocations live at once.
void scrub(benchmark::State& state) {
    const Script script = runDocument(problemOf(test::trainingProblem(50'000)), {})->runs.front()->script();
    std::optional<BuddyRun> run;
    const double whole = secondsFor([&] { run.emplace(script); });
    std::mt19937_64 random(state.max_iterations);
    const double jump = measure(
        state, [&] { benchmark::DoNotOptimize(BuddyState(*run, random() % run->moments().size()).usage.free); });
    state.counters["whole_run_s"] = whole;
    state.counters["times_faster"] = whole / jump;
}

// The allocator alone serves a million tensors, with three times the memory that is ever live.
void serveMillion(benchmark::State& state, const AllocatorType* type) {
    static const Workload workload = workloadOf(*problemOf(test::inferenceProblem(1'000'000)), defaultPool);
    const AllocatorConfig config =
        switchedTo(*type, {.type = &firstFitType, .capacity = std::max<Bytes>(3 * workload.peak, 1 << 30)});
    std::vector<Place> places(workload.allocations);
    bool servedAll = false;
    measure(state, [&] {
        const auto allocator = type->make(config, nullptr);
        servedAll =
            std::ranges::all_of(workload.calls, [&](const Call& call) { return serve(*allocator, call, places); });
    });
    if (!servedAll) state.SkipWithError("a request failed");
}

void simulateMillion(benchmark::State& state) {
    std::ostringstream pickle;
    test::writeSnapshot(pickle, {.allocations = 1'000'000, .framesInStack = 2});
    const auto problem = problemOf(readDocumentBytes(pickle.str(), "million")->document);
    const Workload workload = recordedWorkloadOf(*problem, problem->document.trace->devices.front());
    state.counters["one_replay_s"] =
        secondsFor([&] { getsThrough(workload, {.capacity = maxBytes - 1, .recorded = workload.recorded}); });
    measure(state, [&] { benchmark::DoNotOptimize(simulate(*problem)->runs.size()); });
}

}  // namespace

void addAllocatorBenchmarks() {
    benchmark::RegisterBenchmark("buddy/jump_in_100k_requests", scrub)->Iterations(100);
    for (const AllocatorType* type : allocatorTypes())
        benchmark::RegisterBenchmark(fmt::format("allocators/{}", type->id).c_str(), serveMillion, type)->Iterations(3);
    benchmark::RegisterBenchmark("allocators/simulate_1M", simulateMillion)->Iterations(1)->UseRealTime();
}

}  // namespace stowage::bench
