#pragma once

#include "core/base/keywords.h"

#include <cstdint>

namespace stowage {

// The window's tabs, as lessons and the command line name them.
enum class View : std::uint8_t { Plan, Compare, Graph, Buddy, Sweep };
inline constexpr Keywords<View, 5> viewWords{{"plan", "compare", "graph", "buddy", "sweep"}};

}  // namespace stowage
