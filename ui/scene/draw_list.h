#pragma once

#include "ui/scene/viewport.h"

namespace stowage::ui {

struct Shape {
    ItemId item{};
    PixelRect rect;
};

// What to draw. The length of the lists is bounded by the pixels rather than by the number of tensors.
struct DrawList {
    std::vector<Shape> slivers;  // Plain fills on whole pixels inside the plot, at least one pixel each way.
    std::vector<Shape> boxes;    // Shapes that are large enough for an outline. Views come after their owners.
    bool sampled = false;        // Too many boxes were in view to list them all.
};

// Maps a box's planned rectangle to the one in which it is drawn. An empty result hides the box.
using Displacement = std::function<std::optional<PixelRect>(ItemId, const PixelRect&)>;

// While few boxes are in view, all are listed. Beyond that the picture is sampled: boxes narrower than a pixel are
// taken from the fullest step of each pixel column, and flat ones are kept if they cover the middle of a pixel row. The
// peak therefore always shows, and the topmost box of each arena is added.
DrawList visibleShapes(const Scene& scene, const Viewport& viewport, const Displacement& displace = {});

// The item under a point or, failing that, the nearest within a few pixels.
std::optional<ItemId> itemAt(const Scene& scene, const Viewport& viewport, double x, double y);

// Every item that touches a rectangle, in ascending order.
std::vector<ItemId> itemsIn(const Scene& scene, const Viewport& viewport, const PixelRect& area);

}  // namespace stowage::ui
