#pragma once

#include "ui/canvas/camera.h"
#include "ui/document/workbench.h"

#include <QWidget>

namespace stowage::ui {

// The height of a scene's rows of annotations, or 0 if it has none.
int annotationsHeight(const Scene& scene, const Theme& theme);

// Paints into `area` less the canvas's margins, so that the steps line up with the canvas.
void paintAnnotations(QPainter& painter, const Scene& scene, Span steps, const QRectF& area, const Theme& theme);

// A trace's annotations, above the canvas. A click on one plans just its steps, and a second click plans all again.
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
