#pragma once

#include "ui/scene/viewport.h"

namespace stowage::ui {

struct Shape {
    ItemId item{};
    PixelRect rect;
};

// What to draw, sized by the pixels rather than by the number of tensors.
struct DrawList {
    std::vector<Shape> slivers;  // Flat fills on whole pixels, inside the plot and at least one pixel each way.
    std::vector<Shape> boxes;    // Large enough for an outline and perhaps a label; views come after their owners.
    bool folded = false;
};

// Lets a box be drawn away from its place in the plan, or with nothing, not at all.
using Displacement = std::function<std::optional<PixelRect>(ItemId, const PixelRect&)>;

// While few boxes are in view, all are listed. Beyond that the picture is sampled: boxes narrower than a pixel come
// from the fullest step of each column, and thin ones are kept if they cover the middle of a row. So the peak always
// shows, and the topmost box of each arena is added.
DrawList visibleShapes(const Scene& scene, const Viewport& viewport, const Displacement& displace = {});

// The item under a point or, failing that, the nearest within a few pixels.
std::optional<ItemId> itemAt(const Scene& scene, const Viewport& viewport, double x, double y);

// Every item that touches a rectangle, in ascending order.
std::vector<ItemId> itemsIn(const Scene& scene, const Viewport& viewport, const PixelRect& area);

}  // namespace stowage::ui
