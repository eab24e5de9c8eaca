#pragma once

#include "ui/canvas/camera.h"
#include "ui/document/workbench.h"

#include <QWidget>

namespace stowage::ui {

// Paints the curves of the live bytes and of a trace's reserved memory, into `area` less the canvas's margins. Each
// pixel column shows its fullest step.
void paintLiveBytes(QPainter& painter, const Scene& scene, Span steps, const QRectF& area, const Theme& theme);

// The live bytes over all steps, as a minimap: it frames what the camera shows, and a click or a drag goes there. With
// Shift, a drag chooses which steps of a trace are planned.
class LiveStrip : public QWidget {
    Q_OBJECT

public:
    LiveStrip(Workbench& bench, Camera& camera);

    QSize sizeHint() const override;

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;

private:
    Viewport viewport() const;
    void invalidate();

    Workbench& m_bench;
    Camera& m_camera;
    QImage m_curve;
    double m_curveSteps = 0;
    std::optional<Span> m_rangeDrag;  // The pixels from the press to the pointer.
    double m_grip = 0;                // The steps from the start of the frame to the pointer.
};

}  // namespace stowage::ui
