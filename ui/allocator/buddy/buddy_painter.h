#pragma once

#include "ui/allocator/buddy/buddy_layout.h"
#include "ui/canvas/paint_helpers.h"

namespace stowage::ui {

struct BuddyEmphasis {
    std::optional<HeapBlock> hovered;
    std::optional<HeapBlock> selected;
    double progress = 1;  // How far the latest moment's animation has got.
};

// Each returns the cells that it drew, for pointing at.
BuddyLayout paintBuddySpace(QPainter& painter, const BuddyFrame& frame, const QRectF& area, const Theme& theme,
                            const BuddyEmphasis& emphasis = {});
BuddyLayout paintFreeLists(QPainter& painter, const BuddyFrame& frame, const QRectF& area, const Theme& theme,
                           const BuddyEmphasis& emphasis = {});

// Returns the part of `area` across which paintBuddySpace spreads the addresses.
PixelRect addressesWithin(const QRectF& area, const Theme& theme);

}  // namespace stowage::ui
