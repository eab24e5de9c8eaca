#pragma once

#include "ui/canvas/camera.h"
#include "ui/canvas/figure.h"

namespace stowage::ui {

inline constexpr QSize defaultFigureSize{1280, 720};

// What the camera shows of a plan, with a title, the totals, the live bytes and the legend.
Figure planFigure(ScenePtr scene, const Camera& camera, const Theme& theme, QSize size = defaultFigureSize);

}  // namespace stowage::ui
