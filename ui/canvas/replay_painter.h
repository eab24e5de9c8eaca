#pragma once

#include "core/plan/replay.h"
#include "ui/canvas/paint_options.h"

namespace stowage::ui {

// Shows one turn of a greedy planner: the blocks placed so far, with the neighbours in full colour; each gap with its
// outcome; and the block that is being placed. Each paint asks `progress`, from 0 to 1, how far that block has come.
PaintOptions paintOptionsForDecision(const ScenePtr& scene, const std::shared_ptr<const Replay>& replay,
                                     std::size_t turn, Decision decision, std::function<double()> progress);

// Shows the plan as it stood after one of ccv's turns.
PaintOptions paintOptionsForFlowTurn(const ScenePtr& scene, std::size_t turn);

}  // namespace stowage::ui
