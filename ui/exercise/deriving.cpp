#include "ui/exercise/deriving.h"

#include "core/lesson/marking.h"
#include "ui/canvas/axes_painter.h"
#include "ui/graph/graph_painter.h"
#include "ui/look/strings.h"

#include <cmath>

namespace stowage::ui {

Status Deriving::checkSuits(const Problem& problem) {
    constexpr std::size_t mostRows = 20;
    const std::size_t rows = problem.capabilities.hasDataFlow ? derivableTensors(problem).size() : 0;
    if (rows == 0 || rows > mostRows || problem.graph.ops.size() != problem.document.ops.size())
        return fail(
            "deriving lifetimes needs a graph of 1 to {} tensors, without loops; Learn › New Exercise makes one",
            mostRows);
    return {};
}

Deriving::Deriving(const Graph& graph, const Document& document, const QRectF& area, const Theme& theme)
    : m_graph(graph), m_problem(graph.scene->problem()), m_theme(theme) {
    for (const TensorId id : derivableTensors(m_problem)) {
        const Tensor& tensor = document.tensors[id];
        m_rows.push_back({id});
        if (tensor.first && tensor.last)
            m_rows.back().drawn = {*tensor.first, *tensor.last == untilTheEnd ? m_problem.steps - 1 : *tensor.last};
    }
    const double rowsHeight = std::min(0.58 * area.height(), static_cast<double>(m_rows.size()) * theme.scaled(34));
    m_graphArea = area.adjusted(0, 0, 0, -rowsHeight);
    const PixelRect plot = plotWithin(m_graphArea, theme, true);
    m_view = {worldOf(graph),
              {0, static_cast<double>(m_problem.steps)},
              {0, worldOf(graph).height()},
              {plot.left, m_graphArea.bottom(), plot.right, area.bottom()}};
}

std::optional<std::string> Deriving::faultIn(const Row& row) const {
    return row.drawn ? faultInLifetime(m_problem, row.tensor, *row.drawn) : std::nullopt;
}

QRectF Deriving::rectOf(std::size_t row, Lifetime steps) const {
    const double height = m_view.plot.height() / static_cast<double>(m_rows.size());
    const PixelRect columns = m_view.columnsOf(steps);
    return {columns.left, columns.top + static_cast<double>(row) * height, columns.width(), height};
}

std::optional<std::size_t> Deriving::rowAt(double y) const {
    if (y < m_view.plot.top || y >= m_view.plot.bottom) return std::nullopt;
    return static_cast<std::size_t>((y - m_view.plot.top) / rectOf(0, {}).height());
}

Step Deriving::stepAt(double x) const {
    return std::clamp<Step>(static_cast<Step>(std::floor(m_view.stepAt(x))), 0, m_problem.steps - 1);
}

void Deriving::paint(QPainter& painter, std::optional<std::size_t> current) const {
    const std::vector<EdgeId> edges =
        current ? edgesOf(*m_graph.layout, std::array{Origin(m_rows[*current].tensor)}) : std::vector<EdgeId>();
    paintGraph(painter, m_graphArea, m_graph, m_view, m_theme, edges);
    painter.setFont(m_theme.smallFont);
    for (std::size_t row = 0; row < m_rows.size(); ++row) {
        painter.setPen(m_theme.border);
        painter.setBrush(row == current ? QBrush(m_theme.selected) : Qt::NoBrush);
        for (Step step = 0; step < m_problem.steps; ++step) painter.drawRect(rectOf(row, {step, step}));
        const QRectF first = rectOf(row, {0, 0});
        painter.setPen(m_theme.text);
        drawFitted(painter, {QPointF(m_graphArea.left(), first.top()), first.bottomLeft() - QPointF(6, 0)},
                   Qt::AlignRight | Qt::AlignVCenter,
                   uiText(m_graph.scene->labelOf(*findItem(m_problem, m_rows[row].tensor))), Qt::ElideMiddle);
        if (!m_rows[row].drawn) continue;
        const bool isWrong = faultIn(m_rows[row]).has_value();
        const QColor ink = isWrong ? m_theme.bad : m_theme.good;
        const QRectF bar = rectOf(row, *m_rows[row].drawn).adjusted(3, 3, -3, -3);
        painter.setPen(QPen(ink, 1.5));
        painter.setBrush(mixed(m_theme.card, ink, 0.2));
        painter.drawRoundedRect(bar, 4, 4);
        painter.setPen(m_theme.text);
        drawFitted(painter, bar, Qt::AlignCenter,
                   uiText("{} {}", isWrong ? "✗" : "✓", formatSteps(*m_rows[row].drawn)));
    }
}

}  // namespace stowage::ui
