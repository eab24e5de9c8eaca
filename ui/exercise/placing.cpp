#include "ui/exercise/placing.h"

#include "ui/canvas/axes_painter.h"
#include "ui/look/strings.h"

#include <cmath>
#include <numeric>

namespace stowage::ui {
namespace {

constexpr int trayRowHeight = 44;

}  // namespace

Status Placing::checkSuits(const Problem& problem) {
    const auto isOwnTensor = [&](const Block& block) {
        return problem.items[block.owner].origin.tensor() && block.size > 0;
    };
    if (problem.blocks.empty() || problem.blocks.size() > mostBlocks || problem.pools.size() > 1)
        return fail("placing by hand needs 1 to {} boxes in one pool; Learn › New Exercise makes such a problem",
                    mostBlocks);
    if (problem.graph.tensors.size() != problem.document.tensors.size() ||
        !std::ranges::all_of(problem.blocks, isOwnTensor))
        return fail("workspaces, tiles, empty tensors and the copies in a loop cannot be placed by hand");
    // A pin ends a tensor's sharing, so boxes would appear while the learner works.
    if (problem.items.size() > problem.blocks.size())
        return fail("some tensors share bytes; set Reuse to none in the Plan tab to place them by hand");
    return {};
}

Placing::Placing(const Scene& scene, const Document& document, const QRectF& area, const Theme& theme)
    : m_scene(scene), m_problem(scene.problem()), m_theme(theme) {
    Bytes largest = 0;
    for (const Block& block : m_problem.blocks) {
        m_offsets.push_back(document.tensors[*m_problem.items[block.owner].origin.tensor()].pin);
        m_grid = std::gcd(m_grid, block.size);
        largest = std::max(largest, block.size);
    }
    const auto count = static_cast<int>(m_offsets.size());
    const QRectF inner = area.adjusted(4, 0, -4, 0);
    m_trayColumns = std::clamp(static_cast<int>(inner.width()) / theme.scaled(104), 1, count);
    const int rows = (count + m_trayColumns - 1) / m_trayColumns;
    m_tray = {inner.topLeft(), QSizeF(inner.width(), rows * theme.scaled(trayRowHeight))};
    const double height = std::max(1.5 * static_cast<double>(m_problem.live.peak),
                                   static_cast<double>(top()) + 0.5 * static_cast<double>(largest));
    m_view = {.steps = {0, static_cast<double>(m_problem.steps)},
              .heights = {0, height},
              .plot = plotWithin(area.adjusted(0, m_tray.height(), 0, 0), theme, m_problem.capabilities.hasOps)};
}

std::size_t Placing::unplacedCount() const {
    return static_cast<std::size_t>(std::ranges::count(m_offsets, std::optional<Bytes>()));
}

Bytes Placing::top() const {
    Bytes top = 0;
    for (const BlockId block : m_offsets.ids()) {
        if (m_offsets[block]) top = std::max(top, *m_offsets[block] + m_problem.blocks[block].size);
    }
    return top;
}

std::vector<std::pair<BlockId, BlockId>> Placing::collisions() const {
    std::vector<std::pair<BlockId, BlockId>> pairs;
    for (const BlockId one : m_offsets.ids()) {
        for (const BlockId other : m_offsets.ids()) {
            if (one >= other || !m_offsets[one] || !m_offsets[other] ||
                !m_problem.blocks[one].life.overlaps(m_problem.blocks[other].life))
                continue;
            if (*m_offsets[one] < *m_offsets[other] + m_problem.blocks[other].size &&
                *m_offsets[other] < *m_offsets[one] + m_problem.blocks[one].size)
                pairs.emplace_back(one, other);
        }
    }
    return pairs;
}

QRectF Placing::trayCellOf(BlockId block) const {
    const auto [row, column] = std::div(static_cast<int>(block), m_trayColumns);
    const QSizeF cell(std::min<double>(m_tray.width() / m_trayColumns, m_theme.scaled(150)),
                      m_theme.scaled(trayRowHeight));
    return QRectF(m_tray.topLeft() + QPointF(column * cell.width(), row * cell.height()), cell).adjusted(2, 2, -2, -2);
}

QRectF Placing::rectOf(BlockId block) const {
    if (!m_offsets[block]) return trayCellOf(block);
    return toQRect(m_view.rectOf({m_problem.blocks[block].life, *m_offsets[block], m_problem.blocks[block].size}));
}

std::optional<BlockId> Placing::blockAt(QPointF position) const {
    std::optional<BlockId> topmost;
    for (const BlockId block : m_offsets.ids()) {
        if (rectOf(block).adjusted(0, -1, 0, 1).contains(position)) topmost = block;
    }
    return topmost;
}

std::vector<Bytes> Placing::restingOffsets(BlockId block) const {
    const Block& held = m_problem.blocks[block];
    std::vector<Bytes> offsets{0};
    for (const BlockId other : m_offsets.ids()) {
        if (other != block && m_offsets[other] && held.life.overlaps(m_problem.blocks[other].life))
            offsets.push_back(alignUp(*m_offsets[other] + m_problem.blocks[other].size, held.alignment));
    }
    std::ranges::sort(offsets);
    return offsets;
}

Bytes Placing::offsetNear(BlockId block, double y) const {
    constexpr double reach = 10;
    const double height = std::clamp(m_view.heightAt(y), 0.0, m_view.heights.to);
    const auto distance = [&](Bytes offset) {
        return std::abs(static_cast<double>(offset) - height) * m_view.pixelsPerHeight();
    };
    const Bytes resting = std::ranges::min(restingOffsets(block), {}, distance);
    if (distance(resting) <= reach) return resting;
    return alignUp(std::llround(height / static_cast<double>(m_grid)) * m_grid, m_problem.blocks[block].alignment);
}

void Placing::paintGrid(QPainter& painter) const {
    const PixelRect& plot = m_view.plot;
    painter.setFont(m_theme.smallFont);
    Bytes stride = m_grid;
    while (static_cast<double>(stride) * m_view.pixelsPerHeight() < m_theme.scaled(15)) stride *= 2;
    for (Bytes offset = 0; static_cast<double>(offset) <= m_view.heights.to; offset += stride) {
        const double y = m_view.yOf(ArenaId{}, offset);
        drawRule(painter, plot.left, plot.right, y, m_theme.border);
        painter.setPen(m_theme.muted);
        drawFitted(painter, QRectF(plot.left - m_theme.scaled(68), y - 12, m_theme.scaled(62), 24),
                   Qt::AlignRight | Qt::AlignVCenter, uiText(formatBytes(offset)));
    }
    painter.setPen(m_theme.border);
    for (Step step = 0; step <= m_problem.steps && m_view.pixelsPerStep() > 8; ++step)
        painter.drawLine(QLineF(m_view.xOf(step), plot.top, m_view.xOf(step), plot.bottom));
    paintStepLabels(painter, m_scene, m_view, m_theme);
}

void Placing::paintBlock(QPainter& painter, BlockId block, bool isCurrent) const {
    const Block& details = m_problem.blocks[block];
    const QRectF rect = rectOf(block).adjusted(1, 1, -1, -1);
    const QColor fill =
        colourOf(m_scene.colouring().legend[m_scene.colouring().entries[details.owner]].swatch, m_theme);
    painter.setPen(isCurrent ? QPen(m_theme.text, 2) : QPen(mixed(fill, m_theme.text, 0.3), 1));
    painter.setBrush(fill);
    painter.drawRoundedRect(rect, 4, 4);
    painter.setPen(m_theme.boxText);
    painter.setFont(m_theme.strongFont);
    const QString label = uiText("{} · {}", m_scene.labelOf(details.owner), formatBytes(details.size));
    drawFitted(painter, m_offsets[block] ? rect : rect.adjusted(2, 0, -2, -rect.height() * 0.4), Qt::AlignCenter, label,
               Qt::ElideMiddle);
    if (m_offsets[block]) return;
    painter.setFont(m_theme.smallFont);
    drawFitted(painter, rect.adjusted(2, rect.height() * 0.45, -2, 0), Qt::AlignCenter,
               uiText(formatSteps(details.life)));
}

void Placing::paint(QPainter& painter, std::optional<BlockId> current) const {
    paintGrid(painter);
    painter.setRenderHint(QPainter::Antialiasing);
    if (current && !m_offsets[*current])
        painter.fillRect(toQRect(m_view.columnsOf(m_problem.blocks[*current].life)), withAlpha(m_theme.accent, 0.1));
    for (const BlockId block : m_offsets.ids()) {
        painter.setPen(QPen(m_theme.border, 1, Qt::DashLine));
        painter.setBrush(Qt::NoBrush);
        painter.drawRoundedRect(trayCellOf(block).adjusted(1, 1, -1, -1), 4, 4);
        if (block != current) paintBlock(painter, block, false);
    }
    if (current) paintBlock(painter, *current, true);
    for (const auto& [one, other] : collisions()) {
        const QRectF both = rectOf(one) & rectOf(other);
        painter.fillRect(both, withAlpha(m_theme.bad, 0.35));
        drawHatching(painter, both, m_theme.bad, 8);
    }
    const double y = m_view.yOf(ArenaId{}, m_problem.live.peak);
    const QString label = uiText("lower bound {}", formatBytes(m_problem.live.peak));
    drawRule(painter, m_view.plot.left, m_view.plot.right, y, m_theme.good, Qt::DashLine);
    painter.setFont(m_theme.smallFont);
    const QSizeF size = tagSize(painter, label);
    drawTag(painter, {QPointF(m_view.plot.right - size.width(), y - size.height() - 2), size}, label, m_theme.good,
            m_theme.card);
}

}  // namespace stowage::ui
