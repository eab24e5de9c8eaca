#pragma once

#include "ui/canvas/paint_helpers.h"
#include "ui/graph/graph_layout.h"

namespace stowage::ui {

// A graph, and under it a row for each tensor in which its lifetime is drawn by hand. The graph must outlive it.
class Deriving {
public:
    struct Row {
        TensorId tensor;
        std::optional<Lifetime> drawn;
    };

    // A lifetime counts as drawn if the document states both its ends.
    Deriving(const Graph& graph, const Document& document, const QRectF& area, const Theme& theme);

    static Status checkSuits(const Problem& problem);

    const std::vector<Row>& rows() const { return m_rows; }
    void draw(std::size_t row, Lifetime life) { m_rows[row].drawn = life; }
    std::optional<std::string> faultIn(const Row& row) const;

    QRectF rectOf(std::size_t row, Lifetime steps) const;
    std::optional<std::size_t> rowAt(double y) const;
    Step stepAt(double x) const;

    void paint(QPainter& painter, std::optional<std::size_t> current = std::nullopt) const;

private:
    const Graph& m_graph;
    const Problem& m_problem;
    const Theme& m_theme;
    std::vector<Row> m_rows;
    QRectF m_graphArea;
    Viewport m_view;  // Its plot holds the rows.
};

}  // namespace stowage::ui
