#pragma once

#include "core/lower/fusion.h"

namespace stowage {

// Given each group's steps, sorts its tensors into inputs, outputs and intermediates, and shares tiles among them.
void assignTiles(const LoweredGraph& graph, const Usage& usage, const Aliases& aliases, std::span<FusionGroup> groups);

}  // namespace stowage
