#include "ui/allocator/buddy/buddy_painter.h"

#include "ui/allocator/allocator_view.h"
#include "ui/look/strings.h"
#include "ui/scene/properties.h"

#include <cmath>

namespace stowage::ui {
namespace {

using Kind = BuddyCell::Kind;

bool isSame(const std::optional<HeapBlock>& chosen, const HeapBlock& block) {
    if (!chosen) return false;
    return chosen->owner ? chosen->owner == block.owner
                         : chosen->address == block.address && chosen->length == block.length;
}

class BuddyPainter {
public:
    BuddyPainter(QPainter& painter, const BuddyFrame& frame, const Theme& theme, const BuddyEmphasis& emphasis)
        : m_painter(painter),
          m_frame(frame),
          m_config(frame.run->config()),
          m_theme(theme),
          m_emphasis(emphasis),
          m_moment(frame.moment() ? *frame.moment() : Moment{Moment::Kind::Mistake}) {
        painter.setRenderHint(QPainter::Antialiasing);
    }

    void paintRowLabel(const PixelRect& row, double left, const QString& text) {
        m_painter.setFont(m_theme.smallFont);
        m_painter.setPen(m_theme.muted);
        drawFitted(m_painter, {left, row.top, row.left - left - 8, row.height()}, Qt::AlignRight, text);
    }

    void paintRowLabels(const BuddyLayout& layout, double left) {
        for (const BuddyRow& row : layout.rows)
            paintRowLabel(row.rect, left, uiText(formatBytes(m_config.bytes(row.length))));
    }

    void paintTree(const BuddyLayout& tree) {
        for (const BuddyRow& row : tree.rows) m_painter.fillRect(toQRect(row.rect), withAlpha(m_theme.track, 0.3));
        for (const BuddyCell& cell : tree.cells) {
            const BuddyRow* below = tree.rowOf(cell.block.length / 2);
            const bool isActive = isTheBlock(cell.block);
            if (below && cell.kind == Kind::Split) paintBranches(cell.rect, below->rect, isActive);
            if (below && isActive && m_moment.kind == Moment::Kind::Merge) paintMergingHalves(cell, below->rect);
        }
        for (BuddyCell cell : tree.cells) {
            // The halves of a split come down out of their parent.
            if (const BuddyRow* above = tree.rowOf(cell.block.length * 2);
                above && m_moment.kind == Moment::Kind::Split && isHalf(cell.block))
                cell.rect = lowered(cell.rect, (above->rect.top - cell.rect.top) * (1 - m_emphasis.progress));
            paintCell(cell, labelOf(cell));
        }
    }

    void paintStrip(const BuddyLayout& strip) {
        for (const BuddyCell& cell : strip.cells) {
            if (cell.kind != Kind::Taken) {
                paintCell(cell, cell.kind == Kind::Free ? sizeOf(cell.block.length) : QString());
                continue;
            }
            const Bytes size = *m_frame.run->script().requests[*cell.block.owner].size;
            const QString full = labelOf(cell) + u" · "_s + uiText(formatBytes(size));
            const bool fits = QFontMetricsF(m_theme.font).horizontalAdvance(full) < cell.rect.width() - 8;
            paintCell(cell, fits ? full : labelOf(cell));
            // Hatching marks what was handed out beyond the request.
            const double end = static_cast<double>(*m_frame.run->outcomes()[*cell.block.owner].address) +
                               static_cast<double>(size) / static_cast<double>(m_config.unit());
            const double x = std::max(xOf(end, strip), cell.rect.left);
            if (cell.rect.right - x > 4)
                drawHatching(m_painter, {x, cell.rect.top + 2, cell.rect.right - x - 2.5, cell.rect.height() - 4},
                             withAlpha(m_theme.text, 0.4));
        }
    }

    void paintAddresses(const BuddyLayout& strip) {
        const QFontMetricsF metrics(m_theme.smallFont);
        const PixelRect& first = strip.cells.front().rect;
        const double room = metrics.horizontalAdvance(QString::number(m_config.units())) + 50;
        const Units stride = finestLength(m_frame.addresses, (strip.cells.back().rect.right - first.left) * 10 / room);
        m_painter.setFont(m_theme.smallFont);
        m_painter.setPen(m_theme.muted);
        for (Units address = alignUp(static_cast<Units>(std::ceil(m_frame.addresses.from)), stride);
             static_cast<double>(address) <= m_frame.addresses.to; address += stride) {
            const QString text = QString::number(address);
            const double x = std::min(xOf(static_cast<double>(address), strip),
                                      strip.cells.back().rect.right + 8 - metrics.horizontalAdvance(text) / 2);
            drawFitted(m_painter, {x - room / 2, first.bottom + 3, room, metrics.height()}, Qt::AlignCenter, text);
        }
    }

    void paintCell(const BuddyCell& cell, const QString& label, const QFont* font = nullptr) {
        const bool narrow = cell.rect.width() < 6;
        const QRectF rect = toQRect(cell.rect).adjusted(narrow ? 0 : 1, 0.5, narrow ? 0 : -1, -0.5);
        const QColor fill = fillOf(cell);
        m_painter.setPen(narrow ? QPen(Qt::NoPen) : edgeOf(cell, fill));
        m_painter.setBrush(fill);
        m_painter.drawRoundedRect(rect, narrow ? 0 : 4, narrow ? 0 : 4);
        if (cell.kind == Kind::Folded) {
            const double height = std::max(rect.height() * cell.takenFraction, 2.0);
            m_painter.fillRect(QRectF(rect.left(), rect.bottom() - height, rect.width(), height),
                               mixed(m_theme.muted, m_theme.card, 0.3));
        }
        if (rect.width() < 9) return;
        m_painter.setFont(font ? *font : m_theme.font);
        if (QFontMetricsF(m_painter.font()).horizontalAdvance(label) > rect.width() - 4 || rect.height() < 20)
            m_painter.setFont(m_theme.smallFont);
        if (cell.kind != Kind::Taken && QFontMetricsF(m_painter.font()).horizontalAdvance(label) > rect.width() - 2)
            return;
        m_painter.setPen(cell.kind == Kind::Split ? m_theme.muted : m_theme.boxText);
        drawFitted(m_painter, rect.adjusted(1, 0, -1, 0), Qt::AlignCenter, label, Qt::ElideMiddle);
    }

private:
    static PixelRect lowered(const PixelRect& rect, double by) {
        return {rect.left, rect.top + by, rect.right, rect.bottom + by};
    }

    double xOf(double address, const BuddyLayout& strip) const {
        return std::lerp(strip.cells.front().rect.left, strip.cells.back().rect.right,
                         (address - m_frame.addresses.from) / m_frame.addresses.length());
    }

    QString sizeOf(Units length) const { return uiText(formatBytes(m_config.bytes(length))); }
    bool isTheBlock(const HeapBlock& block) const {
        return block.address == m_moment.address && block.length == m_moment.length;
    }
    bool isHalf(const HeapBlock& block) const {
        return 2 * block.length == m_moment.length && (block.address & ~block.length) == m_moment.address;
    }

    QString labelOf(const BuddyCell& cell) const {
        if (cell.kind == Kind::Taken) return uiText(shortName(m_frame.run->script().requests[*cell.block.owner].name));
        if (cell.kind == Kind::Folded) return {};
        if (cell.kind == Kind::Split) return u"split"_s;
        return isTheBlock(cell.block) && m_moment.kind == Moment::Kind::Merge ? u"merged"_s : u"free"_s;
    }

    QColor colourOfAllocation(std::size_t request) const {
        return colourOfRequest(m_frame.run->script().requests[request], m_theme);
    }

    QColor fillOf(const BuddyCell& cell) const {
        if (cell.kind == Kind::Split) return m_theme.track;
        const QColor free = colourOfFreeBlock(m_theme);
        const bool changing =
            isTheBlock(cell.block) && (m_moment.kind == Moment::Kind::Take || m_moment.kind == Moment::Kind::Release);
        if (!changing) return cell.block.owner ? colourOfAllocation(*cell.block.owner) : free;
        const QColor taken = colourOfAllocation(m_frame.run->outcomes()[m_moment.request].allocation);
        return mixed(free, taken, m_moment.kind == Moment::Kind::Take ? m_emphasis.progress : 1 - m_emphasis.progress);
    }

    QPen edgeOf(const BuddyCell& cell, const QColor& fill) const {
        const HeapBlock& block = cell.block;
        if (isSame(m_emphasis.hovered, block) || isSame(m_emphasis.selected, block)) return {m_theme.text, 2};
        if (isTheBlock(block) || (m_moment.kind == Moment::Kind::Split && isHalf(block)))
            return {m_theme.accentText, 2};
        const bool inTheWay = m_moment.kind == Moment::Kind::NoMerge && block.length == m_moment.length &&
                              block.address == (m_moment.address ^ m_moment.length);
        const bool tooSmall = m_moment.kind == Moment::Kind::Full && cell.kind == Kind::Free;
        if (inTheWay || tooSmall) return {m_theme.bad, 2, Qt::DashLine};
        return {mixed(fill, m_theme.text, 0.15), 1};
    }

    void paintBranches(const PixelRect& parent, const PixelRect& row, bool isActive) {
        const bool cut = parent.left <= row.left || parent.right >= row.right;
        if (parent.width() < 12 || (cut && m_frame.addresses.length() < static_cast<double>(m_config.units()))) return;
        const double middle = (parent.left + parent.right) / 2;
        m_painter.setPen(isActive ? QPen(m_theme.accentText, 1.8) : QPen(m_theme.disabled, 1));
        for (const double side : {-0.25, 0.25})
            m_painter.drawLine(QLineF(middle, parent.bottom, middle + side * parent.width(), row.top));
    }

    // The halves rise into their parent, and leave their outlines behind.
    void paintMergingHalves(const BuddyCell& parent, const PixelRect& row) {
        paintBranches(parent.rect, row, true);
        const double middle = (parent.rect.left + parent.rect.right) / 2;
        for (const PixelRect& half : {PixelRect{parent.rect.left, row.top, middle, row.bottom},
                                      {middle, row.top, parent.rect.right, row.bottom}}) {
            m_painter.setPen(QPen(m_theme.accentText, 1.2, Qt::DashLine));
            m_painter.setBrush(Qt::NoBrush);
            m_painter.drawRoundedRect(toQRect(half).adjusted(1, 0.5, -1, -0.5), 4, 4);
            if (m_emphasis.progress < 1)
                paintCell(
                    {Kind::Free, {.length = -1}, lowered(half, (parent.rect.top - row.top) * m_emphasis.progress)},
                    u"free"_s);
        }
    }

    QPainter& m_painter;
    const BuddyFrame& m_frame;
    const BuddyConfig& m_config;
    const Theme& m_theme;
    const BuddyEmphasis& m_emphasis;
    Moment m_moment;
};

}  // namespace

PixelRect addressesWithin(const QRectF& area, const Theme& theme) {
    const double left = area.left() + theme.scaled(rowLabelWidth);
    return {left, area.top() + 6, std::max(area.right() - 14, left + 40), std::max(area.bottom(), area.top() + 100)};
}

BuddyLayout paintBuddySpace(QPainter& painter, const BuddyFrame& frame, const QRectF& area, const Theme& theme,
                            const BuddyEmphasis& emphasis) {
    const PixelRect plot = addressesWithin(area, theme);
    const double stripBottom = plot.bottom - theme.scaled(20);
    const PixelRect stripArea{plot.left, stripBottom - std::round(std::clamp(plot.height() / 9, 24.0, 46.0)),
                              plot.right, stripBottom};
    BuddyLayout tree = layOutTree(frame, {plot.left, plot.top, plot.right, stripArea.top - 6});
    const BuddyLayout strip = layOutStrip(frame, stripArea);
    BuddyPainter buddy(painter, frame, theme, emphasis);
    buddy.paintRowLabels(tree, area.left());
    buddy.paintTree(tree);
    buddy.paintRowLabel(stripArea, area.left(), u"memory"_s);
    buddy.paintStrip(strip);
    buddy.paintAddresses(strip);
    tree.cells.insert(tree.cells.end(), strip.cells.begin(), strip.cells.end());
    return tree;
}

BuddyLayout paintFreeLists(QPainter& painter, const BuddyFrame& frame, const QRectF& area, const Theme& theme,
                           const BuddyEmphasis& emphasis) {
    const QRectF heading(area.left() + 8, area.top(), area.width(), theme.scaled(26));
    painter.setFont(theme.strongFont);
    painter.setPen(theme.text);
    drawFitted(painter, heading, Qt::AlignLeft, u"Free lists"_s);
    const PixelRect lists{area.left() + theme.scaled(58), heading.bottom() + 4, area.right() - 4, area.bottom()};
    BuddyLayout layout =
        layOutFreeLists(frame, lists, theme.scaled(26), QFontMetricsF(theme.smallFont).horizontalAdvance(u'0'));
    BuddyPainter buddy(painter, frame, theme, emphasis);
    buddy.paintRowLabels(layout, area.left());
    for (const BuddyCell& cell : layout.cells)
        buddy.paintCell(cell, uiText("at {}", cell.block.address), &theme.smallFont);
    painter.setFont(theme.smallFont);
    painter.setPen(theme.muted);
    for (const BuddyRow& row : layout.rows) {
        if (row.hidden > 0) drawFitted(painter, toQRect(row.rect), Qt::AlignRight, uiText("+{}", row.hidden));
    }
    return layout;
}

}  // namespace stowage::ui
