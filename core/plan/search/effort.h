#pragma once

#include "core/base/rng.h"

namespace stowage::search {

// Rng under its former names, which the test fixtures and the planner benchmarks still use.
struct Dice : Rng {
    using Rng::Rng;
    std::int64_t partOf(std::int64_t whole) { return fractionOf(whole); }
};

}  // namespace stowage::search
