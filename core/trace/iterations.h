#pragma once

#include "core/lower/problem.h"

namespace stowage {

// Finds the iterations of a traced run. They are the profiler's steps if it marked any; or else the ranges between
// optimizer steps; or else the ranges between evenly spaced repeats of one call stack. Their names say which.
std::vector<Annotation> iterationsOf(const Document& document);

// A source line of which more is live at the end of each iteration than at the end of the one before.
struct Leak {
    std::string source;
    Bytes growth = 0;  // The growth from the end of the first iteration to the end of the last.
    std::size_t iterations = 0;
};

// Looks only at the planned steps. The leak that grows most comes first.
std::vector<Leak> findLeaks(const Problem& problem, std::span<const Annotation> iterations);

// Returns text such as "train.py:31 step piles up: 4 MiB more after 5 further iterations".
std::string describe(const Leak& leak);

}  // namespace stowage
