#include "ui/canvas/box_painter.h"

#include "ui/look/strings.h"
#include "ui/scene/properties.h"

#include <QPaintEngine>

#include <cmath>

namespace stowage::ui {
namespace {

constexpr double cornerRadius = 3;
// Smaller boxes, and those of a more crowded picture, are drawn square, which is many times quicker.
constexpr double leastRounded = 12;
constexpr std::size_t mostRounded = 150;

class BoxPainter {
public:
    BoxPainter(QPainter& painter, const Scene& scene, const Viewport& viewport, const Theme& theme, bool crowded,
               const std::function<bool(ItemId)>& isFaded)
        : m_painter(painter),
          m_flat(painter),
          m_crowded(crowded),
          m_isFaded(isFaded),
          m_scene(scene),
          m_problem(scene.problem()),
          m_viewport(viewport),
          m_theme(theme),
          m_metrics(theme.smallFont) {
        for (const LegendEntry& entry : scene.colouring().legend) m_fills.append(colourOf(entry.swatch, theme));
    }

    void paintSlivers(std::span<const Shape> slivers) {
        // Each of these lookups misses the cache. In a loop that does nothing else, the misses overlap.
        std::vector<std::uint8_t> entries(slivers.size());
        std::ranges::transform(slivers, entries.begin(),
                               [&all = m_scene.colouring().entries](const Shape& shape) { return all[shape.item]; });
        for (auto entry = entries.begin(); const Shape& shape : slivers) {
            const QColor fill = fillOf(shape.item, *entry++);
            m_flat.fill(toWholeQRect(shape.rect), (m_scene.isFaulty(shape.item) ? m_theme.bad : fill).rgb());
        }
    }

    // Paints the bytes that a block holds for its whole life, behind the tensors that take turns in them.
    void paintSharedBlock(const Shape& shape) {
        const PixelRect steps = m_viewport.columnsOf(m_problem.blocks[m_problem.items[shape.item].block].life);
        const QRectF rect = snapped({steps.left, shape.rect.top, steps.right, shape.rect.bottom});
        if (!rect.isNull())
            paintOutlinedRect(rect, mixed(fillOf(shape.item), m_theme.card, 0.7), QPen(edgeOf(fillOf(shape.item))));
    }

    void paintBox(const Shape& shape) {
        const bool isView = m_scene.sharesBlock(shape.item) && sharedWith(m_problem, shape.item) &&
                            !m_scene.overwritesInput(shape.item);
        PixelRect pixels = shape.rect;
        const double inset = std::min(m_viewport.pixelsPerStep() / 2, pixels.width() / 3);
        if (m_scene.overwritesInput(shape.item)) pixels.left += inset;
        if (m_scene.isOverwritten(shape.item)) pixels.right -= inset;
        QRectF rect = snapped(pixels);
        if (rect.isNull()) return;
        if (isView && rect.width() > leastRounded && rect.height() > leastRounded) rect.adjust(2, 2, -2, -2);
        const QColor fill = fillOf(shape.item);
        const bool faulty = m_scene.isFaulty(shape.item);
        QPen edge(edgeOf(fill), 1, isView ? Qt::DashLine : Qt::SolidLine);
        if (m_problem.items[shape.item].whatIf) edge = QPen(m_theme.bad, 1.5, Qt::DashLine);
        if (faulty) edge = QPen(m_theme.bad, 2);
        paintOutlinedRect(rect, faulty ? withAlpha(mixed(m_theme.bad, m_theme.card, 0.55), 0.7) : fill, edge);

        const QRectF inside = rect.adjusted(0.5, 0.5, -0.5, -0.5);
        if (!faulty) paintIdleRanges(shape, inside, fill);
        paintPadding(shape, inside);
        paintOverCapacity(shape, inside);
        paintOpenStart(shape, inside);
        paintLabel(shape.item, inside, isView);
    }

private:
    bool isFaded(ItemId item) const { return m_isFaded && m_isFaded(item); }

    QColor fillOf(ItemId item) const { return fillOf(item, m_scene.colouring().entries[item]); }

    QColor fillOf(ItemId item, std::uint8_t legendEntry) const {
        const QColor& fill = m_fills[legendEntry];
        return isFaded(item) ? mixed(fill, m_theme.card, 0.72) : fill;
    }
    QColor edgeOf(const QColor& fill) const { return mixed(fill, m_theme.text, 0.18); }

    // Snaps to the middles of pixels, so that the outline is crisp, and leaves a pixel of space to the neighbours.
    QRectF snapped(const PixelRect& pixels) const {
        const QRectF cut = cutTo(pixels, m_viewport.plot);
        const double space = cut.width() >= leastRounded && cut.height() >= leastRounded ? 1 : 0;
        const QRectF rect(QPointF(std::round(cut.left()) + 0.5, std::round(cut.top()) + 0.5 + space),
                          QPointF(std::round(cut.right()) - 0.5 - space, std::round(cut.bottom()) - 0.5));
        return rect.isValid() ? rect : QRectF();
    }

    void paintOutlinedRect(const QRectF& rect, const QColor& fill, const QPen& edge) {
        const bool small = rect.width() < leastRounded || rect.height() < leastRounded;
        if ((small || m_crowded) && edge.style() == Qt::SolidLine && fill.alpha() == 255) {
            m_flat.fill(rect.adjusted(-0.5, -0.5, 0.5, 0.5).toRect(), edge.color().rgb());
            m_flat.fill(rect.adjusted(0.5, 0.5, -0.5, -0.5).toRect(), fill.rgb());
            return;
        }
        m_painter.setPen(edge);
        m_painter.setBrush(fill);
        m_painter.drawRoundedRect(rect, cornerRadius, cornerRadius);
    }

    void paintIdleRanges(const Shape& shape, const QRectF& inside, const QColor& fill) {
        const Item& item = m_problem.items[shape.item];
        if (!item.origin.tensor()) return;
        for (const Lifetime idle : m_problem.usage.idleRanges(*item.origin.tensor(), item.life)) {
            const double left = std::max(std::round(m_viewport.xOf(idle.first)), inside.left());
            const double right = std::min(std::round(m_viewport.xOf(idle.last + 1)), inside.right());
            if (right > left)
                m_painter.fillRect(QRectF(left, inside.top(), right - left, inside.height()),
                                   mixed(fill, m_theme.card, 0.45));
        }
    }

    // The part of the box from its top down to `y`.
    static QRectF partAbove(double y, const QRectF& inside) {
        return {inside.left(), inside.top(), inside.width(), std::min(y, inside.bottom()) - inside.top()};
    }

    void paintPadding(const Shape& shape, const QRectF& inside) {
        const double fraction =
            static_cast<double>(m_problem.items[shape.item].size) / static_cast<double>(m_scene.boxOf(shape.item).size);
        const QRectF padding = partAbove(shape.rect.bottom - shape.rect.height() * fraction, inside);
        if (padding.height() < 1.5) return;
        m_painter.fillRect(padding, withAlpha(m_theme.card, 0.55));
        drawHatching(m_painter, padding, withAlpha(m_theme.text, 0.3));
    }

    void paintOverCapacity(const Shape& shape, const QRectF& inside) {
        const Box box = m_scene.boxOf(shape.item);
        const auto& budget = m_scene.marksOf(box.arena).budget;
        if (!budget || box.offset + box.size <= budget->room()) return;
        QRectF excess = partAbove(m_viewport.yOf(box.arena, budget->room()), inside);
        excess.setHeight(std::max(excess.height(), 2.0));
        m_painter.fillRect(excess, withAlpha(m_theme.bad, 0.25));
        drawHatching(m_painter, excess, withAlpha(m_theme.bad, 0.55), 8);
    }

    // A box that began before the trace is open to the left.
    void paintOpenStart(const Shape& shape, const QRectF& inside) {
        constexpr double width = 8;
        if (!m_scene.isOlderThanTrace(shape.item) || shape.rect.left < m_viewport.plot.left - width) return;
        drawHatching(m_painter, {inside.topLeft(), QSizeF(std::min(width, inside.width()), inside.height())},
                     withAlpha(m_theme.boxText, 0.6), 3);
    }

    // The label is horizontal if there is room, and runs up the side of a box that is narrow but tall.
    void paintLabel(ItemId item, const QRectF& inside, bool isView) {
        const double line = m_metrics.height();
        if (std::min(inside.width(), inside.height()) < line - 2 ||
            std::max(inside.width(), inside.height()) < line + 4)
            return;
        const std::string fullName = nameOf(m_problem, item);
        const Tensor* tensor = tensorOf(m_problem, item);
        const bool mayFitWhole = static_cast<double>(fullName.size()) * m_metrics.averageCharWidth() < inside.width();
        QString name = uiText(mayFitWhole ? fullName : m_scene.labelOf(item));
        if (isView || m_scene.overwritesInput(item)) name.prepend(u"↳ "_s);
        QString size = uiText(formatBytes(m_problem.items[item].size));
        if (m_scene.isOlderThanTrace(item)) size += u" · from before the trace"_s;
        if (tensor && tensor->pin) size += u" · pinned"_s;

        const double margin = inside.width() > 3 * line ? 5 : 2;
        QRectF room = inside.adjusted(margin + (m_scene.isOlderThanTrace(item) ? 6 : 0), 0, -std::min(margin, 3.0), 0);
        const bool upright = m_metrics.horizontalAdvance(name) > room.width() && inside.height() > 1.4 * inside.width();
        if (upright) {
            m_painter.save();
            m_painter.translate(inside.bottomLeft());
            m_painter.rotate(-90);
            room = QRectF(5, 0, inside.height() - 10, inside.width());
        }
        // A view's label keeps to the far side, clear of its owner's.
        const Qt::Alignment side = isView || upright ? Qt::AlignRight : Qt::AlignLeft;
        const bool twoLines = room.height() >= 2 * line + 2;
        const double spare = room.height() - line * (twoLines ? 2 : 1);
        room = QRectF(room.left(), room.top() + std::min(spare / 2, 3.0), room.width(), line);
        const QColor ink = isFaded(item) ? m_theme.muted : m_theme.boxText;
        m_painter.setPen(ink);
        name = fittedName(m_metrics, name, room.width());
        drawFitted(m_painter, room, side, name);
        if (twoLines) {
            room.translate(0, line);
        } else {
            room.setLeft(room.left() + m_metrics.horizontalAdvance(name) + 8);
        }
        if ((twoLines || side == Qt::AlignLeft) && m_metrics.horizontalAdvance(size) <= room.width()) {
            m_painter.setPen(withAlpha(ink, 0.72));
            drawFitted(m_painter, room, side, size);
        }
        if (upright) m_painter.restore();
    }

    QPainter& m_painter;
    FlatFiller m_flat;
    bool m_crowded;
    const std::function<bool(ItemId)>& m_isFaded;
    const Scene& m_scene;
    const Problem& m_problem;
    const Viewport& m_viewport;
    const Theme& m_theme;
    QFontMetricsF m_metrics;
    QList<QColor> m_fills;
};

}  // namespace

void paintShapes(QPainter& painter, const Scene& scene, const Viewport& viewport, const Theme& theme,
                 const DrawList& list, const std::function<bool(ItemId)>& isFaded) {
    BoxPainter boxes(painter, scene, viewport, theme, list.boxes.size() > mostRounded || list.sampled, isFaded);
    // Qt strokes thin lines several times faster inside a clip rectangle. This one is too wide to cut anything off.
    constexpr int margin = 16;
    const bool addsClip = painter.paintEngine()->type() == QPaintEngine::Raster && !painter.hasClipping();
    if (addsClip) painter.setClipRect(toWholeQRect(viewport.plot).adjusted(-margin, -margin, margin, margin));
    painter.setFont(theme.smallFont);
    painter.setRenderHint(QPainter::Antialiasing, false);
    boxes.paintSlivers(list.slivers);
    painter.setRenderHint(QPainter::Antialiasing);
    for (const Shape& shape : list.boxes) {
        if (scene.sharesBlock(shape.item) && !sharedWith(scene.problem(), shape.item)) boxes.paintSharedBlock(shape);
    }
    for (const Shape& shape : list.boxes) boxes.paintBox(shape);
    if (addsClip) painter.setClipping(false);
}

}  // namespace stowage::ui
