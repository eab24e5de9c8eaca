#include "ui/explain/share_row.h"

#include "ui/canvas/paint_helpers.h"

#include <QPainter>
#include <QStyleOptionViewItem>

namespace stowage::ui {

void paintShareRow(QPainter& painter, const QStyleOptionViewItem& option, const ShareRow& row, const Theme& theme) {
    constexpr double barHeight = 5;
    painter.save();
    paintRowBackground(painter, option, row.isSelected, theme);

    const QRectF area = QRectF(option.rect).adjusted(9, 2, -9, -2);
    QRectF line(area.topLeft(), QSizeF(area.width(), theme.scaled(19)));
    painter.setFont(theme.smallFont);
    painter.setPen(theme.muted);
    drawFitted(painter, line, Qt::AlignRight, row.size);
    drawFitted(painter, {area.left(), line.bottom() + 6, area.width(), area.bottom() - line.bottom() - 6},
               Qt::AlignLeft, row.detail);

    line.setWidth(line.width() - painter.fontMetrics().horizontalAdvance(row.size) - 8);
    painter.setFont(theme.font);
    painter.setPen(theme.text);
    drawFitted(painter, line, Qt::AlignLeft, row.name(line.width()));

    painter.setPen(Qt::NoPen);
    QRectF piece(area.left(), line.bottom(), 0, barHeight);
    for (const auto& [fraction, colour] : row.bar) {
        piece.moveLeft(piece.right());
        piece.setWidth(std::max(area.width() * fraction, barHeight));
        painter.setBrush(colour);
        painter.drawRoundedRect(piece, barHeight / 2, barHeight / 2);
    }
    painter.restore();
}

}  // namespace stowage::ui
