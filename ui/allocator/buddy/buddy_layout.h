#pragma once

#include "core/alloc/buddy/run.h"
#include "ui/scene/viewport.h"

// Where the blocks of a buddy space are drawn. This file does not use Qt.
namespace stowage::ui {

// One state of a run, and the addresses that are in view.
struct BuddyFrame {
    std::shared_ptr<const BuddyRun> run;
    std::shared_ptr<const BuddyState> state;
    Span addresses;

    const Moment* moment() const { return run->momentBefore(state->position); }
};

struct BuddyCell {
    enum class Kind : std::uint8_t { Free, Taken, Split, Folded };

    Kind kind{};
    HeapBlock block;
    PixelRect rect;
    double takenFraction = 0;  // How much of a folded block is taken.
};

struct BuddyRow {
    Units length = 0;
    PixelRect rect;
    std::size_t hidden = 0;  // How many entries of a free list there is no room for.
};

struct BuddyLayout {
    std::vector<BuddyRow> rows;
    std::vector<BuddyCell> cells;

    const BuddyRow* rowOf(Units length) const;
    const BuddyCell* cellAt(double x, double y) const;
};

// Returns the shortest length that gets a row when `addresses` fill this width. Subtrees below it are folded.
Units finestLength(Span addresses, double width);

// Makes a row for each level, from the one that spans the view down to the finest: about eight at most.
BuddyLayout layOutTree(const BuddyFrame& frame, const PixelRect& area);

// An allocation is one cell, whatever pieces it has. Segments narrower than a few pixels are folded.
BuddyLayout layOutStrip(const BuddyFrame& frame, const PixelRect& area);

// Makes a row for each level or, if they do not all fit, for each that has a free block.
BuddyLayout layOutFreeLists(const BuddyFrame& frame, const PixelRect& area, double rowHeight, double digitWidth);

}  // namespace stowage::ui
