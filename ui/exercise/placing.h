#pragma once

#include "ui/canvas/paint_helpers.h"

namespace stowage::ui {

// An arena that is filled by hand, and a tray with the blocks that are still to be placed. The scene must outlive it.
class Placing {
public:
    // The blocks lie at the document's pins. The arena's height depends on those alone, so it holds still in a drag.
    Placing(const Scene& scene, const Document& document, const QRectF& area, const Theme& theme);

    static constexpr std::size_t mostBlocks = 30;
    static Status checkSuits(const Problem& problem);

    std::optional<Bytes> offsetOf(BlockId block) const { return m_offsets[block]; }
    void move(BlockId block, std::optional<Bytes> offset) { m_offsets[block] = offset; }
    std::size_t unplacedCount() const;
    Bytes top() const;
    std::vector<std::pair<BlockId, BlockId>> collisions() const;

    // Returns where the block is drawn: in the arena, or else in the tray.
    QRectF rectOf(BlockId block) const;
    std::optional<BlockId> blockAt(QPointF position) const;
    const Viewport& viewport() const { return m_view; }
    // Returns the offset for a block whose lower edge is held at `y`. It clings to the floor and to its neighbours.
    Bytes offsetNear(BlockId block, double y) const;
    // Lists the offsets at which the block would rest on the floor or on a neighbour, ascending.
    std::vector<Bytes> restingOffsets(BlockId block) const;

    void paint(QPainter& painter, std::optional<BlockId> current = std::nullopt) const;

private:
    QRectF trayCellOf(BlockId block) const;
    void paintGrid(QPainter& painter) const;
    void paintBlock(QPainter& painter, BlockId block, bool isCurrent) const;

    const Scene& m_scene;
    const Problem& m_problem;
    const Theme& m_theme;
    IdVector<BlockId, std::optional<Bytes>> m_offsets;
    Bytes m_grid = 0;  // The greatest common divisor of the sizes.
    QRectF m_tray;
    int m_trayColumns = 1;
    Viewport m_view;
};

}  // namespace stowage::ui
