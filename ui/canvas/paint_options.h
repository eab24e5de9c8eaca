#pragma once

#include "ui/canvas/paint_helpers.h"
#include "ui/scene/draw_list.h"

namespace stowage::ui {

// How a picture differs from the plain plan, during an animation, a replay or a comparison. Any part may be empty.
struct PaintOptions {
    Displacement displace;
    std::function<bool(ItemId)> isFaded;
    std::optional<std::pair<ArenaId, Bytes>> arenaSoFar;  // That arena's line is drawn at this size.
    std::function<void(QPainter&, const Viewport&, const Theme&)> overlay;
    QString caption;  // A figure shows this in place of the totals.
};

}  // namespace stowage::ui
