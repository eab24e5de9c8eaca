#include "core/explain/advice.h"
#include "core/explain/explanation.h"
#include "tests/bench/bench.h"
#include "tests/reference/generators.h"

namespace stowage::bench {
namespace {

// The time is that of the plan, its explanation and all the advice. `why_ms` leaves out the advice.
void explainDecoder(benchmark::State& state) {
    const Document document = test::decoderGraph(static_cast<std::size_t>(state.range(0)));
    double untilWhy = 0;
    measure(state, [&] {
        std::optional<Solution> solution;
        untilWhy = secondsFor([&] {
            solution = solve(document).value();
            explain(*solution, solution->problem().live.peakStep);
        });
        adviceFor(document, *solution, {}).value();
    });
    state.counters["ops"] = static_cast<double>(document.ops.size());
    state.counters["why_ms"] = 1e3 * untilWhy;
}

}  // namespace

void addExplainBenchmarks() {
    benchmark::RegisterBenchmark("explain/decoder", explainDecoder)
        ->ArgName("layers")
        ->Arg(100)
        ->Iterations(1)
        ->UseRealTime();
}

}  // namespace stowage::bench
