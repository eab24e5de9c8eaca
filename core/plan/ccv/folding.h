#pragma once

#include "core/plan/ccv/blocks.h"

namespace stowage::ccv {

using FoldNotes = IdVector<ValueId, ReuseNote>;

// Folds results into the blocks of their inputs: for required in-place ops, then views, then other in-place ops.
Result<FoldNotes> foldResults(const Model& model, const Graph& graph, Blocks& blocks);

// Why the node may not overwrite the block that a value lies in, if it may not.
std::optional<ReuseNote::Kind> overwriteObstacle(const Graph& graph, const Blocks& blocks, Node node, ValueId input);

// Whether the loop around lets a result's block move to that site.
bool mayMove(const Graph& graph, const Blocks& blocks, ValueId result, Blocks::Site site);

}  // namespace stowage::ccv
