#include "ui/timeline/call_tree_view.h"

#include "ui/canvas/paint_helpers.h"
#include "ui/look/strings.h"

#include <QHelpEvent>
#include <QToolTip>

namespace stowage::ui {

SceneCallTree::SceneCallTree(ScenePtr shown, Step step)
    : scene(std::move(shown)), tree(callTreeAt(scene->problem(), step)) {
    const Colouring& colouring = scene->colouring();
    for (const CallTree::Node& node : tree.nodes) {
        std::vector<Bytes> bytes(colouring.legend.size());
        for (const ItemId item : tree.itemsOf(node))
            bytes[colouring.entries[item]] += scene->problem().items[item].size;
        const auto most = std::ranges::max_element(bytes);
        const bool isMixed = most == bytes.end() || *most <= node.size / 2;
        swatches.push_back(isMixed ? Swatch() : colouring.legend[most - bytes.begin()].swatch);
    }
}

CallTreeView::CallTreeView(Workbench& bench) : m_bench(bench) {
    setAccessibleName(u"Call tree"_s);
    setFocusPolicy(Qt::StrongFocus);
    connect(&bench.selection, &Selection::changed, this, &CallTreeView::markSelection);
}

void CallTreeView::setTree(std::shared_ptr<const SceneCallTree> tree) {
    m_tree = std::move(tree);
    m_top = m_current = 0;
    if (m_tree) zoomInto(0);
    markSelection();
}

// Calls that hold all the bytes of their caller need no row of their own.
void CallTreeView::zoomInto(std::size_t node) {
    const auto hasOnlyChild = [&](std::size_t each) {
        return each + 1 < nodes().size() && nodes()[each + 1].parent == each &&
               nodes()[each + 1].size == nodes()[each].size;
    };
    while (hasOnlyChild(node)) ++node;
    m_top = m_current = node;
    std::size_t deepest = 0;
    for (std::size_t each = node; each < nodes().size() && (each == node || nodes()[each].depth > nodes()[node].depth);
         ++each)
        deepest = std::max(deepest, nodes()[each].depth);
    setMinimumHeight(static_cast<int>(deepest - nodes()[node].depth + 1) * rowHeight() + 8);
    update();
}

void CallTreeView::toggleZoom(std::size_t node) {
    zoomInto(node == m_top ? 0 : node);
    Q_EMIT visited({});
}

void CallTreeView::markSelection() {
    m_selectedBefore.clear();
    update();
    if (!m_tree || m_bench.selection.all().empty()) return;
    const Problem& problem = m_tree->scene->problem();
    m_selectedBefore.push_back(0);
    for (const ItemId item : m_tree->tree.items)
        m_selectedBefore.push_back(
            m_selectedBefore.back() +
            (m_bench.selection.contains(originalOf(problem, problem.items[item].origin)) ? 1 : 0));
}

bool CallTreeView::holdsSelection(std::size_t node) const {
    const CallTree::Node& call = nodes()[node];
    return !m_selectedBefore.empty() &&
           m_selectedBefore[call.firstItem + call.itemCount] > m_selectedBefore[call.firstItem];
}

QRectF CallTreeView::rectOf(std::size_t node) const {
    const CallTree::Node& top = nodes()[m_top];
    const CallTree::Node& call = nodes()[node];
    if (node < m_top || call.offset >= top.offset + top.size || call.depth < top.depth) return {};
    const double scale = (width() - 12) / static_cast<double>(top.size);
    return {6 + scale * static_cast<double>(call.offset - top.offset),
            4 + static_cast<double>(call.depth - top.depth) * rowHeight(), scale * static_cast<double>(call.size),
            static_cast<double>(rowHeight())};
}

std::optional<std::size_t> CallTreeView::nodeAt(QPointF position) const {
    for (std::size_t node = 0; m_tree && node < nodes().size(); ++node) {
        if (rectOf(node).contains(position)) return node;
    }
    return std::nullopt;
}

QString CallTreeView::pathTo(std::size_t node) const {
    QStringList labels{uiText(nodes()[node].label)};
    while (nodes()[node].depth > 1) {
        node = nodes()[node].parent;
        labels.prepend(uiText(nodes()[node].label));
    }
    return labels.join(u" › "_s);
}

void CallTreeView::paintEvent(QPaintEvent* event) {
    if (!m_tree) return;
    const Theme& theme = m_bench.theme();
    QPainter painter(this);
    painter.setFont(theme.smallFont);
    const QFontMetricsF metrics(theme.smallFont);
    for (std::size_t node = 0; node < nodes().size(); ++node) {
        const QRectF bar = rectOf(node).adjusted(0, 0, -1, -1);
        if (bar.width() < 0.5 || !bar.intersects(event->rect())) continue;
        painter.fillRect(bar, colourOf(m_tree->swatches[node], theme));
        if (const bool isCurrent = hasFocus() && node == m_current; isCurrent || holdsSelection(node)) {
            painter.setPen(QPen(isCurrent ? theme.text : theme.accent, 2));
            painter.drawRect(bar.adjusted(1, 1, -1, -1));
        }
        if (bar.width() < 24) continue;
        const QString name = node == m_top ? pathTo(node) : uiText(nodes()[node].label);
        const QString withSize = name + uiText(" · {}", formatBytes(nodes()[node].size));
        const QRectF line = bar.adjusted(5, 0, -3, 0);
        painter.setPen(theme.boxText);
        drawFitted(painter, line, Qt::AlignLeft,
                   node == m_top || metrics.horizontalAdvance(withSize) <= line.width() ? withSize : name,
                   node == m_top ? Qt::ElideLeft : Qt::ElideMiddle);
    }
}

bool CallTreeView::event(QEvent* event) {
    if (event->type() != QEvent::ToolTip) return QWidget::event(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    QString tip;
    if (const auto node = nodeAt(help->pos())) {
        const CallTree::Node& call = nodes()[*node];
        tip = pathTo(*node) + u'\n' +
              uiText("{} in {}, {} of all", formatBytesInFull(call.size), counted(call.itemCount, "block"),
                     formatPercent(call.size, nodes().front().size));
    }
    QToolTip::showText(help->globalPos(), plainTip(tip), this);
    return true;
}

void CallTreeView::choose(std::size_t node) {
    m_current = node;
    setAccessibleDescription(pathTo(node) + uiText(", {}", formatBytes(nodes()[node].size)));
    Q_EMIT visited(rectOf(node).center().toPoint());
    // The items of an outdated tree may stand for other tensors by now.
    if (m_tree->scene == m_bench.planJob.scene() && m_bench.planJob.sceneIsCurrent())
        m_bench.selection.setItems(m_tree->scene->problem(), m_tree->tree.itemsOf(nodes()[node]));
    update();
}

void CallTreeView::mousePressEvent(QMouseEvent* event) {
    if (const auto node = nodeAt(event->position())) choose(*node);
}

void CallTreeView::mouseDoubleClickEvent(QMouseEvent* event) {
    if (const auto node = nodeAt(event->position())) toggleZoom(*node);
}

std::optional<std::size_t> CallTreeView::neighbourOf(std::size_t node, int key) const {
    if (key == Qt::Key_Up) return node == m_top ? std::nullopt : std::optional(nodes()[node].parent);
    if (key == Qt::Key_Down)
        return node + 1 < nodes().size() && nodes()[node + 1].parent == node ? std::optional(node + 1) : std::nullopt;
    const std::ptrdiff_t direction = key == Qt::Key_Left ? -1 : 1;
    for (std::size_t other = node + direction; other < nodes().size() && !rectOf(other).isNull(); other += direction) {
        if (nodes()[other].depth == nodes()[node].depth) return other;
    }
    return std::nullopt;
}

void CallTreeView::keyPressEvent(QKeyEvent* event) {
    const int key = event->key();
    if (m_tree && (key == Qt::Key_Return || key == Qt::Key_Enter)) {
        toggleZoom(m_current);
    } else if (m_tree && key >= Qt::Key_Left && key <= Qt::Key_Down) {
        choose(neighbourOf(m_current, key).value_or(m_current));
    } else {
        QWidget::keyPressEvent(event);
    }
}

}  // namespace stowage::ui
