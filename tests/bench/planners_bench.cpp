#include "core/base/rng.h"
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

// A planner that is quadratic takes a hundred times as long as for a tenth of the tensors.
void growthOnTraining(benchmark::State& state, const Planner* planner) {
    const auto tenth = problemOf(test::trainingProblem(10'000));
    const auto whole = problemOf(test::trainingProblem(100'000));
    const double forWhole = measure(state, [&] { planner->run(*whole, {}).value(); });
    state.counters["times_10k"] = forWhole / secondsFor([&] { planner->run(*tenth, {}).value(); });
}

// With verification, as users get it.
void aMillion(benchmark::State& state, const Planner* planner) {
    const auto problem = problemOf(test::inferenceProblem(1'000'000));
    Bytes total = 0;
    measure(state, [&] { total = solve(problem, *planner).value().total(); });
    state.counters["percent_over_bound"] =
        100 * (static_cast<double>(total) / static_cast<double>(lowerBoundOf(*problem)) - 1);
}

// Each op reads two of the six latest results.
void manyOps(benchmark::State& state) {
    Rng rng(1);
    Document document{.options = {.alignment = 64}};
    document.tensors.append({.name = "input", .size = 64});
    for (std::uint32_t op = 0; op < 5000; ++op) {
        const auto recent = [&] { return static_cast<TensorId>(op - std::min<std::uint64_t>(op, rng.below(6))); };
        const TensorId result =
            document.tensors.append({.name = fmt::format("t{}", op), .size = 64 * (1 + rng.fractionOf(1000))});
        document.ops.append({.name = fmt::format("op{}", op), .inputs = {recent(), recent()}, .outputs = {result}});
    }
    const auto problem = problemOf(document);
    measure(state, [&] { solve(problem, **findPlanner("ccv")).value(); });
}

}  // namespace

void addPlannerBenchmarks() {
    benchmark::RegisterBenchmark("plan/5000_ops/ccv", manyOps)->Iterations(3);
    for (const std::string id : {"xnnpack", "openvino", "tflm"})
        benchmark::RegisterBenchmark(("plan/100k/" + id).c_str(), againstPlainForm, *findPlanner(id))->Iterations(5);
    for (const std::string id : {"xnnpack", "openvino", "tflm"})
        benchmark::RegisterBenchmark(("plan/100k/training/" + id).c_str(), growthOnTraining, *findPlanner(id))
            ->Iterations(2);
    for (const std::string id : {"xnnpack", "openvino", "tflm", "breadth", "buddy"})
        benchmark::RegisterBenchmark(("plan/1M/inference/" + id).c_str(), aMillion, *findPlanner(id))->Iterations(1);
}

}  // namespace stowage::bench
