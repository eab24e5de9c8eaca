#pragma once

#include "ui/canvas/camera.h"
#include "ui/canvas/figure.h"
#include "ui/canvas/paint_options.h"

namespace stowage::ui {

inline constexpr QSize defaultFigureSize{1280, 720};

struct FigurePanel {
    ScenePtr scene;
    QString title;
    PaintOptions options;
};

// Makes a figure of what the camera shows of each plan, side by side, with its totals, live bytes and legend.
Figure planFigure(std::vector<FigurePanel> panels, const Camera& camera, const Theme& theme, QSize size);

}  // namespace stowage::ui
