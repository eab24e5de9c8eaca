#pragma once

#include "core/verify/solution.h"

#include <benchmark/benchmark.h>

#include <chrono>

namespace stowage::bench {

template <class Work>
double secondsFor(const Work& work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

// Runs the benchmark's loop on `work`, and returns the mean time of one run.
template <class Work>
double measure(benchmark::State& state, Work work) {
    const double seconds = secondsFor([&] {
        while (state.KeepRunning()) work();
    });
    return seconds / static_cast<double>(state.iterations());
}

inline std::shared_ptr<const Problem> problemOf(Document document) {
    return std::make_shared<const Problem>(buildProblem(std::move(document)).value());
}

// Each file of this folder registers its benchmarks.
void addPlannerBenchmarks();
void addSearchBenchmarks(const std::string& folder, const std::string& peer);  // Either may be empty.
void addCanvasBenchmarks();
void addEditingBenchmarks();
void addEventLoopBenchmarks();
void addAllocatorBenchmarks();
void addTraceBenchmarks();
void addExplainBenchmarks();

}  // namespace stowage::bench
