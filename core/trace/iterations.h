#pragma once

#include "core/lower/problem.h"

namespace stowage {

// The iterations of a traced run, in order: the profiler's steps; else the stretches between optimizer steps; else
// those between the evenly spaced repeats of a call stack, which their names then say. None if there is no sign.
std::vector<Annotation> iterationsOf(const Document& document);

// A source line of which more is live at the end of each iteration than at the end of the one before.
struct Leak {
    std::string source;
    Bytes growth = 0;  // From the end of the first iteration to that of the last.
    std::size_t iterations = 0;
};

// Within the planned steps. The fastest growing comes first.
std::vector<Leak> findLeaks(const Problem& problem, std::span<const Annotation> iterations);

// "train.py:31 step piles up: 4 MiB more after each of 5 iterations".
std::string describe(const Leak& leak);

}  // namespace stowage
