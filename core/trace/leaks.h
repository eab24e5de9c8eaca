#pragma once

#include "core/lower/problem.h"

namespace stowage {

// A source line that goes on leaving more memory behind as the iterations pass.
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
