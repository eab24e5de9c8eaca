#pragma once

#include "core/explain/call_tree.h"
#include "ui/document/workbench.h"

#include <QWidget>

namespace stowage::ui {

struct SceneCallTree {
    SceneCallTree(ScenePtr shown, Step step);

    ScenePtr scene;
    CallTree tree;
    std::vector<Swatch> swatches;  // For each node, the colour that most of its bytes have.
};

// A flame graph that hangs from its root: each call is a bar, as wide as its live bytes, under the call that made it.
// Choosing a bar selects its blocks, and the bars that hold selected blocks are outlined.
class CallTreeView : public QWidget {
    Q_OBJECT

public:
    explicit CallTreeView(Workbench& bench);

    void setTree(std::shared_ptr<const SceneCallTree> tree);
    const std::shared_ptr<const SceneCallTree>& tree() const { return m_tree; }

    // Returns a null rectangle for a node outside the one that has been zoomed into.
    QRectF rectOf(std::size_t node) const;
    bool holdsSelection(std::size_t node) const;

signals:
    void visited(QPoint place);

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    const std::vector<CallTree::Node>& nodes() const { return m_tree->tree.nodes; }
    int rowHeight() const { return m_bench.theme().scaled(20); }
    std::optional<std::size_t> nodeAt(QPointF position) const;
    std::optional<std::size_t> neighbourOf(std::size_t node, int key) const;
    QString pathTo(std::size_t node) const;
    void choose(std::size_t node);
    void toggleZoom(std::size_t node);
    void zoomInto(std::size_t node);
    void markSelection();

    Workbench& m_bench;
    std::shared_ptr<const SceneCallTree> m_tree;
    std::size_t m_top = 0;  // The node that fills the width.
    std::size_t m_current = 0;
    std::vector<std::size_t>
        m_selectedBefore;  // For each position in the tree's items, how many earlier ones are selected.
};

}  // namespace stowage::ui
