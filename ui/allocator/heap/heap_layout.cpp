#include "ui/allocator/heap/heap_layout.h"

#include <cmath>

namespace stowage::ui {

HeapStrip::HeapStrip(std::span<const HeapBlock> blocks, Units leastUnits, Span view, const PixelRect& area, int lines)
    : m_area(area), m_lines(lines), m_view(view) {
    constexpr double narrowest = 2;
    std::map<std::uint32_t, Units> extents;
    for (const HeapBlock& block : blocks)
        extents.insert_or_assign(extents.end(), block.segment, block.address + block.length);
    double sum = 0;
    for (const auto& entry : extents) sum += static_cast<double>(entry.second);

    // The gaps between segments take at most a tenth of the strip.
    const double gaps = std::max(static_cast<double>(extents.size()) - 1, 0.0);
    const double wholeLength = lengthInPixels() / view.length();
    const double gap = std::min(10.0, wholeLength / 10 / std::max(gaps, 1.0));
    m_pixelsPerUnit = (wholeLength - gap * gaps) / std::max({sum, static_cast<double>(leastUnits), 1.0});
    m_firstPixel = view.from * wholeLength;
    for (double base = 0; const auto& [segment, extent] : extents) {
        m_bases[segment] = base;
        const double from = pixelOf(base);
        base += static_cast<double>(extent);
        const double to = pixelOf(base);
        base += gap / m_pixelsPerUnit;
        if (to <= 0 || from >= lengthInPixels() || to - from < narrowest) continue;
        m_marks.push_back(
            {segment, extent, rectOnLine(static_cast<int>(std::max(from, 0.0) / area.width()), from, to)});
    }

    // Narrow blocks are gathered until together they can be seen.
    Span gathered{0, 0};
    double taken = 0;
    const auto flush = [&](const HeapBlock& last) {
        if (gathered.length() > 0)
            addCells({.block = last, .takenFraction = taken / gathered.length()}, gathered.from, gathered.to);
        gathered = {0, 0};
        taken = 0;
    };
    for (const HeapBlock& block : blocks) {
        const double from = pixelOf(m_bases.at(block.segment) + static_cast<double>(block.address));
        const double to = from + static_cast<double>(block.length) * m_pixelsPerUnit;
        if (to <= 0 || from >= lengthInPixels()) continue;
        if (to - from >= narrowest || from - gathered.to > 1) flush(block);
        if (to - from >= narrowest) {
            addCells({block}, from, to);
            continue;
        }
        gathered = {gathered.length() > 0 ? gathered.from : from, to};
        if (block.owner) taken += to - from;
        if (gathered.length() >= narrowest) flush(block);
    }
    if (!blocks.empty()) flush(blocks.back());
}

PixelRect HeapStrip::rectOnLine(int line, double from, double to) const {
    constexpr double betweenLines = 3;
    const double pitch = (m_area.height() + betweenLines) / m_lines;
    const auto xOf = [&](double pixel) {
        return m_area.left + std::clamp(pixel - line * m_area.width(), 0.0, m_area.width());
    };
    return {xOf(from), m_area.top + line * pitch, xOf(to), m_area.top + (line + 1) * pitch - betweenLines};
}

void HeapStrip::addCells(HeapCell cell, double from, double to) {
    for (auto line = static_cast<int>(std::max(from, 0.0) / m_area.width());
         line < m_lines && line * m_area.width() < to; ++line) {
        cell.rect = rectOnLine(line, from, to);
        m_cells.push_back(cell);
    }
}

std::optional<PixelRect> HeapStrip::pointAt(std::uint32_t segment, Units address) const {
    const auto base = m_bases.find(segment);
    if (base == m_bases.end()) return std::nullopt;
    const double pixel = pixelOf(base->second + static_cast<double>(address));
    if (pixel < 0 || pixel > lengthInPixels() + 0.5) return std::nullopt;
    return rectOnLine(std::min(static_cast<int>(pixel / m_area.width()), m_lines - 1), pixel, pixel);
}

double HeapStrip::fractionAt(double x, double y) const {
    const double line = std::clamp(std::floor((y - m_area.top) / m_area.height() * m_lines), 0.0, m_lines - 1.0);
    const double pixel = line * m_area.width() + std::clamp(x - m_area.left, 0.0, m_area.width());
    return std::lerp(m_view.from, m_view.to, pixel / lengthInPixels());
}

}  // namespace stowage::ui
