#pragma once

#include "ui/canvas/gesture.h"
#include "ui/graph/graph_geometry.h"

#include <QImage>
#include <QWidget>

namespace stowage::ui {

// Shows a graph through a camera, and lets the user look around, select and move ops. Hover is drawn over a cached
// picture.
class GraphCanvas : public QWidget {
    Q_OBJECT

public:
    GraphCanvas(Workbench& bench, Camera& camera);

    void setGraph(Graph graph);
    const Graph& graph() const { return m_graph; }

    // Only while the graph has a layout.
    GraphGeometry parts() const;
    const std::vector<WireId>& selectedWires() const { return m_selected; }

    // About the middle of the view.
    void zoomBy(double factor);

    // Where the tensor or workspace is drawn, if it is.
    std::optional<Box> whereIs(Origin origin) const;

signals:
    void editRequested(stowage::ui::Field field);

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void leaveEvent(QEvent* event) override;

private:
    GraphPart partUnder(QPointF position) const;
    void invalidate();
    void takeSelection();
    void setHovered(GraphPart part);
    void click(const Press& press);
    void endDrag();
    void zoomAt(QPointF position, double factor, Qt::KeyboardModifiers modifiers);
    void selectNextOp(int direction);
    void moveOp(int direction);
    void selectNextWire(int direction);

    Workbench& m_bench;
    Camera& m_camera;
    Graph m_graph;
    QImage m_picture;
    bool m_pictureIsCurrent = false;
    std::vector<WireId> m_selected;
    std::optional<OpId> m_op;  // Where the arrow keys go on from.
    GraphPart m_hovered;
    std::optional<Press> m_press;
    std::unique_ptr<Gesture> m_gesture;
};

}  // namespace stowage::ui
