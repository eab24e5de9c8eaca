#pragma once

#include "ui/canvas/camera.h"
#include "ui/document/workbench.h"
#include "ui/timeline/timeline_painter.h"

#include <QWidget>

namespace stowage::ui {

// The stacked timeline. A click, a drag, Left and Right choose the step to look into, and the wheel zooms.
class TimelineChart : public QWidget {
public:
    TimelineChart(Workbench& bench, Camera& camera);

    void setTimeline(std::shared_ptr<const SceneTimeline> timeline);
    const std::shared_ptr<const SceneTimeline>& timeline() const { return m_timeline; }
    void setInTime(bool inTime);

    // There must be a timeline for these two.
    TimelinePlot plotIn(const QRectF& area) const;
    const TimelinePlot& plot();

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* /*event*/) override { layOutAgain(); }
    void mousePressEvent(QMouseEvent* event) override { mouseMoveEvent(event); }
    void mouseMoveEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    void layOutAgain();
    Step markedStep() const;
    QString tipAt(double x);

    Workbench& m_bench;
    Camera& m_camera;
    std::shared_ptr<const SceneTimeline> m_timeline;
    std::optional<TimelinePlot> m_plot;
    bool m_inTime = false;
};

// Returns "step 2,000 · 12.4 ms · backward".
QString describeMoment(const Trace& trace, Step step);

}  // namespace stowage::ui
