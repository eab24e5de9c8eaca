#pragma once

#include "core/lower/problem.h"

namespace stowage {

// A source line that goes on leaving more memory behind as the iterations pass.
struct Leak {
    std::string source;
    Bytes growth = 0;  // The growth from the end of the first iteration to the end of the last.
    std::size_t iterations = 0;

    Bytes growthPerIteration() const { return growth / static_cast<Bytes>(iterations); }
};

// Looks only at the planned steps. The leak that grows most comes first.
std::vector<Leak> findLeaks(const Problem& problem, std::span<const Annotation> iterations);

// Returns how many more iterations the live blocks fit the capacity if the leaks go on, or nothing without either.
std::optional<std::int64_t> iterationsLeft(const Problem& problem, std::span<const Leak> leaks);

// Returns text such as "train.py:31 step piles up: 5 MiB more after 5 further iterations, or 1 MiB in each".
std::string describe(const Leak& leak);

}  // namespace stowage
