#pragma once

#include "ui/document/workbench.h"

#include <QWidget>

namespace stowage::ui {

// Paints the swatches with their labels, in one row or two. The longest labels are elided until all fit.
void paintLegend(QPainter& painter, const Colouring& colouring, const QRectF& area, const Theme& theme);

// A click on an entry, or Left and Right, selects its tensors, so that nobody depends on telling the colours apart.
class Legend : public QWidget {
    Q_OBJECT

public:
    explicit Legend(Workbench& bench);

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    std::optional<std::size_t> entryAt(QPointF position) const;
    void select(std::size_t entry);

    Workbench& m_bench;
    std::optional<std::size_t> m_current;
};

}  // namespace stowage::ui
