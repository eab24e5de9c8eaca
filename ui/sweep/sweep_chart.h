#pragma once

#include "ui/document/workbench.h"
#include "ui/sweep/sweep_job.h"
#include "ui/sweep/sweep_painter.h"

#include <QWidget>

namespace stowage::ui {

// The chart of a sweep. Hovering describes a point. A click, Left or Right binds the dimension to a point's value.
class SweepChart : public QWidget {
    Q_OBJECT

public:
    SweepChart(Workbench& bench, const SweepJob& job);

    // These two may be called only while there is a sweep.
    SweepPlot plot() const;
    std::int64_t presentValue() const;

protected:
    void paintEvent(QPaintEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void leaveEvent(QEvent* event) override;

private:
    const SweepPoint* pointNear(std::optional<QPointF> position) const;
    void paintPointCard(QPainter& painter, const SweepPoint& point) const;
    void apply(const SweepPoint& point);

    Workbench& m_bench;
    const SweepJob& m_job;
    std::optional<QPointF> m_pointer;
};

}  // namespace stowage::ui
