#pragma once

#include "ui/canvas/camera.h"
#include "ui/canvas/figure.h"
#include "ui/canvas/staging.h"

namespace stowage::ui {

inline constexpr QSize defaultFigureSize{1280, 720};

struct FigurePanel {
    ScenePtr scene;
    QString title;
    Staging staging;
};

// What the camera shows of one plan, or of several side by side, each with its totals, live bytes and legend.
Figure planFigure(std::vector<FigurePanel> panels, const Camera& camera, const Theme& theme, QSize size);

}  // namespace stowage::ui
