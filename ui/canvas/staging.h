#pragma once

#include "ui/canvas/brushwork.h"
#include "ui/scene/draw_list.h"

namespace stowage::ui {

// How a picture departs from the plain plan, for motion, a replay or a comparison. Any part may be empty.
struct Staging {
    Displacement displace;
    std::function<bool(ItemId)> isFaded;
    std::optional<std::pair<ArenaId, Bytes>> arenaSoFar;  // Drawn in place of that arena's line.
    std::function<void(QPainter&, const Viewport&, const Theme&)> overlay;
    QString caption;  // For a figure, in place of the totals.
};

}  // namespace stowage::ui
