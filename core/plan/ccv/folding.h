#pragma once

#include "core/plan/ccv/blocks.h"

namespace stowage::ccv {

using FoldNotes = IdVector<ValueId, ReuseNote>;

// Folds results into the blocks of their inputs: for required in-place ops, then views, then other in-place ops.
Result<FoldNotes> foldResults(const DocumentInfo& info, const Graph& graph, Blocks& blocks);

// Returns the reason why the node may not overwrite the block of `input`, or nothing if it may.
std::optional<ReuseNote::Kind> overwriteObstacle(const Graph& graph, const Blocks& blocks, Node node, ValueId input);

// Whether the enclosing loop allows a result's block to move to that position.
bool mayMove(const Graph& graph, const Blocks& blocks, ValueId result, Blocks::Position position);

}  // namespace stowage::ccv
