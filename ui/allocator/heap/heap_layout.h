#pragma once

#include "core/alloc/run.h"
#include "ui/scene/viewport.h"

// Where the blocks of a heap go in a strip. The segments lie end to end, and the strip may wrap over several lines.
namespace stowage::ui {

struct HeapCell {
    HeapBlock block;
    PixelRect rect;
    std::size_t lane = 0;                 // Says which of the runs side by side the block belongs to.
    std::optional<double> takenFraction;  // Only a cell that stands for several narrow blocks has this.
};

struct SegmentMark {
    std::uint32_t segment = 0;
    Units extent = 0;
    PixelRect rect;  // The part of the segment on the line where it begins.
};

class HeapStrip {
public:
    // The strip's whole length stands for at least `leastUnits`. `view` is the part of it that is shown, from 0 to 1.
    HeapStrip(std::span<const HeapBlock> blocks, Units leastUnits, Span view, const PixelRect& area, int lines);

    const std::vector<HeapCell>& cells() const { return m_cells; }
    const std::vector<SegmentMark>& segments() const { return m_marks; }
    const PixelRect& area() const { return m_area; }

    // Returns a rectangle without width at an address, if that is in view.
    std::optional<PixelRect> pointAt(std::uint32_t segment, Units address) const;
    // Returns how far along the whole strip a pixel lies, from 0 to 1.
    double fractionAt(double x, double y) const;
    double pixelsPerUnit() const { return m_pixelsPerUnit; }

private:
    double pixelOf(double units) const { return units * m_pixelsPerUnit - m_firstPixel; }
    double lengthInPixels() const { return m_area.width() * m_lines; }
    PixelRect rectOnLine(int line, double from, double to) const;
    void addCells(HeapCell cell, double from, double to);

    PixelRect m_area;
    int m_lines;
    Span m_view;
    double m_pixelsPerUnit = 1;
    double m_firstPixel = 0;
    std::map<std::uint32_t, double> m_bases;  // Where each segment begins, in units along the strip.
    std::vector<HeapCell> m_cells;
    std::vector<SegmentMark> m_marks;
};

}  // namespace stowage::ui
