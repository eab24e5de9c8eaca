#pragma once

#include "core/lower/problem.h"

namespace stowage {

enum class GroupBy : std::uint8_t { Tensor, OpType, Module, Source };
inline constexpr Keywords<GroupBy, 4> groupByWords{{"tensor", "operator", "module", "source"}};

// The group that an item belongs to. Empty if it has none, and always by GroupBy::Tensor.
std::string_view groupOf(const Problem& problem, ItemId item, GroupBy by);

// The telling end of a long scoped name: "conv2d_3/Conv2D" of "model/conv2d_3/Conv2D;model/bias".
std::string_view shortName(std::string_view name);

bool anyHasGroup(const Problem& problem, GroupBy by);

// By source line for a trace that has them, and otherwise not at all.
GroupBy usualGroupingOf(const Problem& problem);

}  // namespace stowage
