#pragma once

#include "ui/allocator/heap/heap_layout.h"
#include "ui/canvas/paint_helpers.h"

namespace stowage::ui {

// One run at one position.
struct HeapLane {
    RunPtr run;
    std::shared_ptr<const HeapState> state;
    std::shared_ptr<const FreeIndex> index;  // A run that is alone shows this,
    QString sentence;                        // and a run beside others shows this.

    const Moment* moment() const { return run->momentBefore(state->position); }
};

struct HeapFrame {
    std::vector<HeapLane> lanes;
    Span view;  // The part of each strip that is shown, from 0 to 1.
    std::optional<std::size_t> firstDifference;
    bool showsChart = true;
};

struct HeapEmphasis {
    std::optional<HeapCell> hovered;
    double progress = 1;  // How far the latest moment's animation has got.
};

// What was drawn where, for pointing at.
struct HeapDrawing {
    std::vector<HeapStrip> strips;
    std::vector<HeapCell> cells;
    std::optional<PixelRect> chart;
};

// Paints a run with its index of free blocks, or several runs one above the other, and their fragmentation over time.
HeapDrawing paintHeaps(QPainter& painter, const HeapFrame& frame, const QRectF& area, const Theme& theme,
                       const HeapEmphasis& emphasis = {});

// Paints a line for each run, and returns the plot.
PixelRect paintFragmentation(QPainter& painter, const HeapFrame& frame, const QRectF& area, const Theme& theme);
QColor colourOfLane(std::size_t lane, const Theme& theme);

}  // namespace stowage::ui
