#include "core/alloc/buddy/run.h"
#include "tests/bench/bench.h"
#include "tests/reference/generators.h"

#include <random>

namespace stowage::bench {
namespace {

// 100,000 requests, with up to 17,000 allocations live at once.
void scrub(benchmark::State& state) {
    const Script script = scriptOf(*problemOf(test::trainingProblem(50'000)), allocatorTypeOf(BuddyConfig()))->script;
    std::optional<BuddyRun> run;
    const double whole = secondsFor([&] { run.emplace(script); });
    std::mt19937_64 random(state.max_iterations);
    const double jump =
        measure(state, [&] { benchmark::DoNotOptimize(BuddyState(*run, random() % run->moments().size()).free); });
    state.counters["whole_run_s"] = whole;
    state.counters["times_faster"] = whole / jump;
}

}  // namespace

void addBuddyBenchmarks() {
    benchmark::RegisterBenchmark("buddy/jump_in_100k_requests", scrub)->Iterations(100);
}

}  // namespace stowage::bench
