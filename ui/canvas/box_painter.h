#pragma once

#include "ui/canvas/paint_helpers.h"
#include "ui/scene/draw_list.h"

namespace stowage::ui {

void paintShapes(QPainter& painter, const Scene& scene, const Viewport& viewport, const Theme& theme,
                 const DrawList& list, const std::function<bool(ItemId)>& isFaded = {});

}  // namespace stowage::ui
