#pragma once

#include "core/lower/problem.h"

namespace stowage {

enum class GroupBy : std::uint8_t { Tensor, OpType, Module, Source, Category };
inline constexpr Keywords<GroupBy, 5> groupByWords{{"tensor", "operator", "module", "source", "category"}};

// Returns the name of an item's group. The name is empty if the item has none, and always for GroupBy::Tensor.
std::string_view groupOf(const Problem& problem, ItemId item, GroupBy by);

// Shortens a scoped name to its last two parts: "model/conv2d_3/Conv2D;model/bias" becomes "conv2d_3/Conv2D".
std::string_view shortName(std::string_view name);

MemoryCategory memoryCategoryOf(const Problem& problem, ItemId item);

bool anyHasGroup(const Problem& problem, GroupBy by);

// A trace with source lines is grouped by those. Other documents are not grouped.
GroupBy usualGroupingOf(const Problem& problem);

}  // namespace stowage
