#pragma once

#include "ui/buddy/buddy_layout.h"
#include "ui/canvas/brushwork.h"

namespace stowage::ui {

struct BuddyEmphasis {
    std::optional<BuddySegment> hovered;
    std::optional<BuddySegment> selected;
    double progress = 1;  // Of the event that has just happened.
};

// Each returns the cells that it drew, for pointing at.
BuddyLayout paintBuddySpace(QPainter& painter, const BuddyShot& shot, const QRectF& area, const Theme& theme,
                            const BuddyEmphasis& emphasis = {});
BuddyLayout paintFreeLists(QPainter& painter, const BuddyShot& shot, const QRectF& area, const Theme& theme,
                           const BuddyEmphasis& emphasis = {});

// The part of `area` across which paintBuddySpace spreads the addresses.
PixelRect addressesWithin(const QRectF& area, const Theme& theme);

}  // namespace stowage::ui
