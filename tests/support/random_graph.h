#pragma once

#include "core/model/document.h"

#include <random>

namespace stowage::test {

// A small valid graph with parallel paths, views, in-place and fusable ops, workspaces, two pools, zeroed tensors,
// and loops and choices nested up to `depth` levels.
Document randomGraph(std::mt19937_64& random, int depth = 2);

}  // namespace stowage::test
