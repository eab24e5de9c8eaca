#pragma once

#include "ui/canvas/camera.h"
#include "ui/document/workbench.h"

#include <QWidget>

namespace stowage::ui {

// What the bands of a scene's annotations need; 0 if it has none.
int annotationsHeight(const Scene& scene, const Theme& theme);

// In `area` less the canvas's margins.
void paintAnnotations(QPainter& painter, const Scene& scene, Span steps, const QRectF& area, const Theme& theme);

// Those bands, above the canvas and in step with it. A click on one plans just its steps, and another all again.
class AnnotationStrip : public QWidget {
    Q_OBJECT

public:
    AnnotationStrip(Workbench& bench, const Camera& camera);

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;

private:
    const Annotation* annotationAt(QPointF position) const;
    void refresh();

    Workbench& m_bench;
    const Camera& m_camera;
};

}  // namespace stowage::ui
