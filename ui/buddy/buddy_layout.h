#pragma once

#include "core/alloc/buddy/run.h"
#include "ui/scene/viewport.h"

// Where the blocks of a buddy space are drawn. No Qt here.
namespace stowage::ui {

// One state of a run, and the addresses that are in view.
struct BuddyShot {
    std::shared_ptr<const BuddyRun> run;
    std::shared_ptr<const BuddyState> state;
    Span addresses;

    // What has just happened. Null at the start.
    const BuddyRun::Moment* moment() const {
        return state->position == 0 ? nullptr : &run->moments()[state->position - 1];
    }
};

struct BuddyCell {
    enum class Kind : std::uint8_t { Free, Taken, Split, Folded };

    Kind kind{};
    BuddySegment block;
    PixelRect rect;
    double takenShare = 0;  // Of a folded block.
};

struct BuddyRow {
    Units length = 0;
    PixelRect rect;
    std::size_t hidden = 0;  // In a free list: entries for which there is no room.
};

struct BuddyLayout {
    std::vector<BuddyRow> rows;
    std::vector<BuddyCell> cells;

    const BuddyRow* rowOf(Units length) const;
    const BuddyCell* cellAt(double x, double y) const;
};

// The shortest block that gets a row when `addresses` fill this width. Subtrees below it are folded.
Units finestLength(Span addresses, double width);

// A row for each level from the one that spans the view down to the finest, so never more than about eight.
BuddyLayout layOutTree(const BuddyShot& shot, const PixelRect& area);

// An allocation is one cell, whatever pieces it has. Segments narrower than a few pixels are folded.
BuddyLayout layOutStrip(const BuddyShot& shot, const PixelRect& area);

// A row for each level or, if they do not all fit, for each that has a free block.
BuddyLayout layOutFreeLists(const BuddyShot& shot, const PixelRect& area, double rowHeight, double digitWidth);

}  // namespace stowage::ui
