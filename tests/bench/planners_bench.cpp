#include "tests/bench/bench.h"
#include "tests/reference/generators.h"
#include "tests/reference/plain_planners.h"

namespace stowage::bench {
namespace {

void againstPlainForm(benchmark::State& state, const Planner* planner) {
    const auto problem = problemOf(test::inferenceProblem(100'000));
    Plan plan;
    const double indexed = measure(state, [&] { plan = planner->run(*problem, {}).value(); });
    std::vector<Bytes> offsets;
    const double plain = secondsFor([&] { offsets = test::planPlainly(*problem, planner->id); });
    if (!std::ranges::equal(plan.placements, offsets, {}, &Placement::offset)) state.SkipWithError("the plans differ");
    state.counters["plain_s"] = plain;
    state.counters["times_faster"] = plain / indexed;
}

// With verification, as users get it.
void aMillion(benchmark::State& state, const Planner* planner, Document (*generate)(std::size_t, std::uint64_t)) {
    const auto problem = problemOf(generate(1'000'000, 1));
    Bytes total = 0;
    measure(state, [&] { total = solve(problem, *planner).value().total(); });
    state.counters["percent_over_bound"] =
        100 * (static_cast<double>(total) / static_cast<double>(lowerBoundOf(*problem)) - 1);
}

}  // namespace

void addPlannerBenchmarks() {
    for (const std::string id : {"xnnpack", "openvino", "tflm"})
        benchmark::RegisterBenchmark(("plan/100k/" + id).c_str(), againstPlainForm, *findPlanner(id))->Iterations(5);
    for (const std::string id : {"xnnpack", "openvino", "tflm", "breadth", "buddy", "auto"})
        benchmark::RegisterBenchmark(("plan/1M/inference/" + id).c_str(), aMillion, *findPlanner(id),
                                     test::inferenceProblem)
            ->Iterations(1);
    benchmark::RegisterBenchmark("plan/1M/training/auto", aMillion, *findPlanner("auto"), test::trainingProblem)
        ->Iterations(1);
}

}  // namespace stowage::bench
