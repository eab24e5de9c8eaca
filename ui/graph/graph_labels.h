#pragma once

#include "ui/canvas/brushwork.h"
#include "ui/graph/graph_geometry.h"

namespace stowage::ui {

// The captions of frames and the labels of ops and wires, most telling first. What has no room is left out.
void paintGraphLabels(QPainter& painter, const Scene& scene, const GraphGeometry& geometry, const Theme& theme);

}  // namespace stowage::ui
