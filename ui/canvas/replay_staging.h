#pragma once

#include "core/plan/replay.h"
#include "ui/canvas/staging.h"

namespace stowage::ui {

// One turn of a replay: what is placed so far, with the neighbours in full colour; each gap with its fate; and the
// tensor in hand. `progress`, from 0 to 1, is asked at each paint how far that tensor has come.
Staging stageDecision(const ScenePtr& scene, const std::shared_ptr<const Replay>& replay, std::size_t turn,
                      Decision decision, std::function<double()> progress);

}  // namespace stowage::ui
