#pragma once

#include "ui/canvas/staging.h"

// What only a ccv plan shows.
namespace stowage::ui {

// A band for each buffer, named in the gutter, and the steps of each copy of an unrolled loop.
void paintBuffers(QPainter& painter, const Scene& scene, const Viewport& viewport, const Theme& theme);

// An arrow from each block to those that inherit its bytes.
void paintInheritances(QPainter& painter, const Scene& scene, const Viewport& viewport, const Theme& theme,
                       const Displacement& displace);

// The plan as it stood after one of ccv's turns.
Staging stageFlowTurn(const ScenePtr& scene, std::size_t turn);

}  // namespace stowage::ui
