#pragma once

#include "ui/canvas/canvas.h"
#include "ui/graph/graph_geometry.h"

namespace stowage::ui {

// Shows a graph, in which the user can select, move and connect ops. Hover is painted over the cached picture.
class GraphCanvas : public Canvas {
    Q_OBJECT

public:
    GraphCanvas(Workbench& bench, Camera& camera);

    void setGraph(Graph graph);
    const Graph& graph() const { return m_graph; }

    // These may be called only while the graph has a layout.
    GraphGeometry parts() const;
    Viewport viewport() const override { return parts().viewport(); }

    const std::vector<EdgeId>& selectedEdges() const { return m_selected; }

    // Where the tensor or workspace is drawn, if it is.
    std::optional<Box> whereIs(Origin origin) const;
    std::optional<OpId> currentOp() const { return m_op; }

    // These fill a menu with edits to the graph. They are in graph_menu.cpp.
    void addOperatorChoices(QMenu& menu);
    void addInputChoices(QMenu& menu);
    void addTypeChoices(QMenu& menu);
    void deleteCurrentOp();

signals:
    void unfoldRequested(stowage::OpId op);
    void built();  // The user has changed the graph by hand.

protected:
    ScenePtr interactiveScene() const override { return m_graph.layout ? m_graph.scene : nullptr; }
    void paintPicture(QPainter& painter) override;
    void hover(std::optional<QPointF> position) override;
    QString tipAt(QPointF position) const override;
    void click(const Press& press) override;
    std::unique_ptr<Gesture> gestureFor(const Press& press) override;
    double mostHeightZoom(bool heightsOnly) const override;
    void fillMenu(QMenu& menu, QPointF position) override;
    void keyPressEvent(QKeyEvent* event) override;
    void onLeftOrRight(int direction, Qt::KeyboardModifiers modifiers) override;
    void onUpOrDown(int direction) override;
    void paintEvent(QPaintEvent* event) override;

private:
    GraphPart partUnder(QPointF position) const;
    void takeSelection();
    void selectNextOp(int direction);
    void moveCurrentOp(int direction);
    Status build(const QString& title, Result<Edit> edit);
    // Returns the current op, if the graph on show is the document's and can be changed by hand.
    Result<OpId> editableOp() const;
    std::unique_ptr<Gesture> makeConnectGesture(OpId from);

    Graph m_graph;
    std::vector<EdgeId> m_selected;
    std::optional<OpId> m_op;  // The op from which the arrow keys go on.
    GraphPart m_hovered;
};

}  // namespace stowage::ui
