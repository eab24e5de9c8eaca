#pragma once

#include "ui/canvas/camera.h"
#include "ui/canvas/figure.h"
#include "ui/canvas/paint_options.h"

namespace stowage::ui {

struct FigurePanel {
    ScenePtr scene;
    QString title;
    PaintOptions options;
};

// Makes a figure of what the camera shows of each plan, side by side, with its totals, live bytes and legend.
Figure planFigure(std::vector<FigurePanel> panels, const Camera& camera, const FigureStyle& style);

}  // namespace stowage::ui
