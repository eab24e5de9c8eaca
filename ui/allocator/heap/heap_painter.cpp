#include "ui/allocator/heap/heap_painter.h"

#include "ui/allocator/allocator_view.h"
#include "ui/look/strings.h"
#include "ui/scene/properties.h"

namespace stowage::ui {
namespace {

class LanePainter {
public:
    LanePainter(QPainter& painter, const HeapFrame& frame, std::size_t lane, const Theme& theme,
                const HeapEmphasis& emphasis, HeapDrawing& drawing)
        : m_painter(painter),
          m_frame(frame),
          m_number(lane),
          m_lane(frame.lanes[lane]),
          m_run(*m_lane.run),
          m_theme(theme),
          m_emphasis(emphasis),
          m_drawing(drawing),
          m_moment(m_lane.moment() ? *m_lane.moment() : Moment{Moment::Kind::Idle}),
          m_line(theme.scaled(18)) {}

    // Each group of segments gets a strip, with a scale of its own.
    void paintGroups(const QRectF& area) {
        std::map<std::string_view, std::vector<HeapBlock>> groups;
        for (const HeapBlock& block : m_lane.state->blocks) groups[m_run.groupOf(block.segment)].push_back(block);
        if (static_cast<double>(groups.size()) * 2.2 * m_line > area.height())
            groups = {{"all pools", m_lane.state->blocks}};
        if (groups.empty()) write(area, m_theme.font, m_theme.muted, u"Nothing is reserved."_s, Qt::AlignCenter);
        const auto weightOf = [&](std::span<const HeapBlock> blocks) {
            return 2 * bytesIn(blocks) > m_lane.state->usage.reserved ? 2 : 1;
        };
        int weights = 0;
        for (const auto& entry : groups) weights += weightOf(entry.second);
        for (double top = area.top(); const auto& [name, blocks] : groups) {
            QRectF row(area.left(), top, area.width(), area.height() * weightOf(blocks) / weights);
            top = row.bottom();
            if (!name.empty()) {
                write(lineAt(row), m_theme.smallFont, m_theme.muted,
                      asSentence(uiText(name)).chopped(1) + uiText(" · {}", formatBytes(bytesIn(blocks))));
                row.setTop(row.top() + m_line);
            }
            const bool hasRoomForLabels = row.height() > 2.5 * m_line;
            row.setHeight(row.height() - (hasRoomForLabels ? m_line : 0) - 4);
            const int lines =
                std::clamp(static_cast<int>(blocks.size() / 60), 1, std::max(static_cast<int>(row.height() / 24), 1));
            const HeapStrip& strip = paintStrip(blocks, weightOf(blocks) > 1 ? m_run.peakReserved() : 0, row, lines);
            if (hasRoomForLabels && lines == 1) paintSegmentLabels(strip);
        }
    }

    void paintBeside(const QRectF& area, Bytes scale) {
        const QRectF heading = lineAt(area);
        const double dot = m_theme.scaled(4);
        m_painter.setPen(Qt::NoPen);
        m_painter.setBrush(colourOfLane(m_number, m_theme));
        m_painter.drawEllipse(QPointF(heading.left() + dot, heading.center().y()), dot, dot);
        const QString figures = describeUsage();
        const double figuresWidth = QFontMetricsF(m_theme.smallFont).horizontalAdvance(figures) + 12;
        write(heading.adjusted(3.5 * dot, 0, -figuresWidth, 0), m_theme.strongFont, m_theme.text,
              uiText(titleOf(m_run.script().config)));
        write(heading, m_theme.smallFont, m_theme.muted, figures, Qt::AlignRight);

        const bool hasSentence = area.height() > 3 * m_line;
        const double height = std::min(area.height() - (hasSentence ? 2 : 1) * m_line - 8, 4 * m_line);
        const QRectF strip(area.left(), heading.bottom() + 2, area.width(), std::max(height, 8.0));
        paintSegmentNumbers(paintStrip(m_lane.state->blocks, scale, strip, 1));
        if (hasSentence)
            write({area.left(), strip.bottom() + 1, area.width(), m_line}, m_theme.font,
                  m_moment.kind == Moment::Kind::Full ? m_theme.bad : m_theme.text, m_lane.sentence);
    }

    void paintIndex(const QRectF& area) {
        const FreeIndex& index = *m_lane.index;
        write(lineAt(area), m_theme.strongFont, m_theme.text, uiText(index.title));
        const double pitch = m_theme.scaled(24);
        const auto room = static_cast<std::size_t>(std::max((area.height() - m_line) / pitch, 1.0));
        // If not all rows fit, those around the searched one are shown.
        const auto searched = static_cast<std::size_t>(
            std::ranges::find(index.rows, true, &FreeIndex::Row::isSearched) - index.rows.begin());
        const std::size_t hidden = index.rows.size() - std::min(room, index.rows.size());
        const auto rows =
            std::span(index.rows)
                .subspan(searched < index.rows.size() && searched >= room ? std::min(searched, hidden) : 0,
                         index.rows.size() - hidden);
        if (hidden > 0)
            write(lineAt(area), m_theme.smallFont, m_theme.muted, uiText("{} not shown", counted(hidden, "row")),
                  Qt::AlignRight);
        double labelWidth = 0;
        for (const FreeIndex::Row& row : rows)
            labelWidth =
                std::max(labelWidth, QFontMetricsF(m_theme.smallFont).horizontalAdvance(uiText(row.label)) + 14);
        labelWidth = std::min(labelWidth, area.width() / 3);
        for (double top = area.top() + m_line + 2; const FreeIndex::Row& row : rows) {
            QRectF line(area.left(), std::exchange(top, top + pitch), area.width(), pitch - 3);
            if (row.isSearched) m_painter.fillRect(line.adjusted(-4, -1, 0, 1), m_theme.selected);
            write({line.topLeft(), QSizeF(labelWidth - 6, line.height())}, m_theme.smallFont, m_theme.muted,
                  uiText(row.label));
            line.setLeft(line.left() + labelWidth);
            if (row.bitmap) line.setLeft(paintBitmap(row, line));
            paintChips(row.blocks, line);
        }
    }

private:
    QRectF lineAt(const QRectF& area) const { return {area.topLeft(), QSizeF(area.width(), m_line)}; }

    void write(const QRectF& rect, const QFont& font, const QColor& ink, const QString& text,
               Qt::Alignment alignment = Qt::AlignLeft) {
        m_painter.setFont(font);
        m_painter.setPen(ink);
        drawFitted(m_painter, rect, alignment, text);
    }

    Bytes bytesIn(std::span<const HeapBlock> blocks) const {
        Units sum = 0;
        for (const HeapBlock& block : blocks) sum += block.length;
        return sum * m_run.unit();
    }

    QString describeUsage() const {
        const SpaceUsage& usage = m_lane.state->usage;
        const auto failed =
            m_lane.moment() ? std::ranges::upper_bound(m_run.failures(), m_moment.request) - m_run.failures().begin()
                            : 0;
        const std::optional<Bytes> capacity = capacityOf(m_run.script().config);
        const bool grows = capacity && capacity != usage.reserved;
        return uiText("{}{} · {} free · largest {}{}", formatBytes(usage.reserved),
                      grows ? " of " + formatBytes(*capacity) : "", formatBytes(usage.free),
                      formatBytes(usage.largestFree), failed > 0 ? fmt::format(" · {} failed", failed) : "");
    }

    const HeapStrip& paintStrip(std::span<const HeapBlock> blocks, Bytes scale, const QRectF& area, int lines) {
        const HeapStrip& strip =
            m_drawing.strips.emplace_back(blocks, scale / m_run.unit(), m_frame.view,
                                          PixelRect{area.left(), area.top(), area.right(), area.bottom()}, lines);
        for (const SegmentMark& mark : strip.segments())
            m_painter.fillRect(toQRect(mark.rect), withAlpha(m_theme.track, 0.5));
        for (const HeapCell& cell : strip.cells()) {
            paintCell(cell);
            paintLabelAndWaste(cell, strip);
        }
        if (const auto& rover = m_lane.index->rover) paintPointer(strip, rover->segment, rover->address, m_theme.text);
        const bool isTooSmallToSee =
            m_moment.length > 0 && static_cast<double>(m_moment.length) * strip.pixelsPerUnit() < 6;
        if (isTooSmallToSee) paintPointer(strip, m_moment.segment, m_moment.address, m_theme.accentText);
        return strip;
    }

    void paintPointer(const HeapStrip& strip, std::uint32_t segment, Units address, const QColor& colour) {
        const auto point = strip.pointAt(segment, address);
        if (!point) return;
        const QPointF tip(point->left, point->top + 5);
        m_painter.setPen(QPen(colour, 1.5));
        m_painter.setBrush(colour);
        m_painter.drawLine(tip, QPointF(point->left, point->bottom));
        m_painter.drawPolygon(QPolygonF({tip, tip + QPointF(-4, -7), tip + QPointF(4, -7)}));
    }

    // Where there is no room under the strip, each segment has its number in its corner.
    void paintSegmentNumbers(const HeapStrip& strip) {
        for (const auto& [segment, extent, rect] : strip.segments()) {
            if (m_run.segmentCount() > 1 && rect.width() > 2 * m_line && rect.height() > 2 * m_line)
                write({rect.left + 5, rect.top + 1, rect.width(), m_line}, m_theme.smallFont,
                      withAlpha(m_theme.boxText, 0.6), QString::number(segment));
        }
    }

    void paintSegmentLabels(const HeapStrip& strip) {
        if (m_run.segmentCount() < 2) return;
        const QFontMetricsF metrics(m_theme.smallFont);
        for (const auto& [segment, extent, rect] : strip.segments()) {
            for (const QString& text : {uiText("segment {} · {}", segment, formatBytes(extent * m_run.unit())),
                                        uiText("segment {}", segment), QString::number(segment)}) {
                if (metrics.horizontalAdvance(text) + 2 > rect.width()) continue;
                write({rect.left, rect.bottom + 1, rect.width(), m_line}, m_theme.smallFont, m_theme.muted, text,
                      Qt::AlignCenter);
                break;
            }
        }
    }

    // Alone, a run shows the block of its moment. Beside others, it shows what the whole request has left.
    bool isActive(const HeapBlock& block) const {
        return block.segment == m_moment.segment && block.address >= m_moment.address &&
               block.address < m_moment.address + m_moment.length;
    }

    QColor fillOf(const HeapCell& cell) const {
        const QColor free = colourOfFreeBlock(m_theme);
        if (cell.takenFraction) return mixed(free, m_theme.muted, 0.75 * *cell.takenFraction);
        const bool changes =
            isActive(cell.block) && (m_moment.kind == Moment::Kind::Take || m_moment.kind == Moment::Kind::Release);
        if (!changes)
            return cell.block.owner ? colourOfRequest(m_run.script().requests[*cell.block.owner], m_theme) : free;
        const QColor taken = colourOfRequest(m_run.script().requests[m_moment.request], m_theme);
        return mixed(free, taken, m_moment.kind == Moment::Kind::Take ? m_emphasis.progress : 1 - m_emphasis.progress);
    }

    QPen edgeOf(const HeapBlock& block, const QColor& fill) const {
        const auto& hovered = m_emphasis.hovered;
        const bool isHovered = hovered && (block.owner ? hovered->block.owner == block.owner
                                                       : hovered->lane == m_number && hovered->block == block);
        if (isHovered) return {m_theme.text, 2};
        if (isActive(block)) return {m_theme.accentText, 2};
        if (m_moment.kind == Moment::Kind::Full && !block.owner) return {m_theme.bad, 1.5, Qt::DashLine};
        return {mixed(fill, m_theme.text, 0.15), 1};
    }

    void paintCell(HeapCell cell) {
        const bool narrow = cell.rect.width() < 6;
        const QColor fill = fillOf(cell);
        m_painter.setPen(narrow ? QPen(Qt::NoPen) : edgeOf(cell.block, fill));
        m_painter.setBrush(fill);
        const double inset = narrow ? 0 : 1;
        m_painter.drawRoundedRect(toQRect(cell.rect).adjusted(inset, 0.5, -inset, -0.5), 3 * inset, 3 * inset);
        cell.lane = m_number;
        if (!cell.takenFraction) m_drawing.cells.push_back(cell);
    }

    void paintLabelAndWaste(const HeapCell& cell, const HeapStrip& strip) {
        const HeapBlock& block = cell.block;
        if (cell.takenFraction || cell.rect.width() < 12) return;
        const QRectF rect = toQRect(cell.rect).adjusted(2, 0, -2, 0);
        const ScriptRequest* request = block.owner ? &m_run.script().requests[*block.owner] : nullptr;
        const Bytes bytes = request ? std::min(*request->size, m_run.sizeOf(block.length)) : m_run.sizeOf(block.length);
        const double waste = static_cast<double>(m_run.sizeOf(block.length) - bytes) /
                             static_cast<double>(m_run.unit()) * strip.pixelsPerUnit();
        const auto end = strip.pointAt(block.segment, block.address + block.length);
        if (waste > 4 && end && std::abs(end->left - cell.rect.right) < 1)
            drawHatching(m_painter, rect.adjusted(std::max(rect.width() - waste, 0.0), 2, 0, -2),
                         withAlpha(m_theme.text, 0.4));

        const QFontMetricsF metrics(m_theme.smallFont);
        const QString size = uiText(formatBytes(bytes));
        const bool sizeFits = metrics.horizontalAdvance(size) <= rect.width();
        if (!request) {
            if (sizeFits) write(rect, m_theme.smallFont, m_theme.boxText, size, Qt::AlignCenter);
            return;
        }
        const QString name = uiText(shortName(request->name));
        const double half = sizeFits && rect.height() >= 1.9 * m_line ? m_line * 0.45 : 0;
        const QString both = name + u" · "_s + size;
        const bool isOneLine = half == 0 && QFontMetricsF(m_theme.font).horizontalAdvance(both) <= rect.width();
        write(rect.translated(0, -half), rect.height() < m_line ? m_theme.smallFont : m_theme.font, m_theme.boxText,
              isOneLine ? both : name, Qt::AlignCenter);
        if (half > 0) write(rect.translated(0, half), m_theme.smallFont, m_theme.boxText, size, Qt::AlignCenter);
    }

    // Returns where the bitmap ends.
    double paintBitmap(const FreeIndex::Row& row, const QRectF& line) {
        constexpr int bits = 32;
        const double pitch = std::min<double>(m_theme.scaled(10), line.width() / 2 / bits);
        for (int bit = 0; bit < bits; ++bit) {
            m_painter.setPen(row.searchedBit == bit ? QPen(m_theme.accentText, 2) : QPen(Qt::NoPen));
            m_painter.setBrush((*row.bitmap >> bit & 1U) != 0 ? m_theme.good : m_theme.border);
            m_painter.drawRect(QRectF(line.left() + bit * pitch, line.top() + 4, pitch - 2, line.height() - 8));
        }
        return line.left() + bits * pitch + 10;
    }

    // If not all fit, the chips begin shortly before the block of the moment.
    void paintChips(std::span<const HeapBlock> blocks, QRectF line) {
        const QFontMetricsF metrics(m_theme.smallFont);
        const double counterWidth = metrics.horizontalAdvance(u"+00,000"_s) + 4;
        const auto active =
            std::ranges::find_if(blocks, [&](const HeapBlock& block) { return isActive(block); }) - blocks.begin();
        const auto room = static_cast<std::ptrdiff_t>(line.width() / m_theme.scaled(72));
        if (active < std::ssize(blocks) && active >= room - 1) {
            const std::ptrdiff_t skipped = std::max<std::ptrdiff_t>(active - room / 2, 0);
            write(line, m_theme.smallFont, m_theme.muted, uiText("{} …", groupDigits(skipped)));
            line.setLeft(line.left() + counterWidth);
            blocks = blocks.subspan(skipped);
        }
        for (std::size_t left = blocks.size(); const HeapBlock& block : blocks) {
            const QString size = uiText(formatBytes(m_run.sizeOf(block.length)));
            const QRectF chip(line.topLeft(), QSizeF(metrics.horizontalAdvance(size) + 14, line.height()));
            if (chip.right() + (left > 1 ? counterWidth : 0) > line.right()) {
                write(line, m_theme.smallFont, m_theme.muted,
                      uiText("+{}", groupDigits(static_cast<std::int64_t>(left))));
                return;
            }
            paintCell({block, {chip.left(), chip.top(), chip.right(), chip.bottom()}});
            write(chip, m_theme.smallFont, m_theme.boxText, size, Qt::AlignCenter);
            line.setLeft(chip.right() + 2);
            --left;
        }
    }

    QPainter& m_painter;
    const HeapFrame& m_frame;
    std::size_t m_number;
    const HeapLane& m_lane;
    const ScriptRun& m_run;
    const Theme& m_theme;
    const HeapEmphasis& m_emphasis;
    HeapDrawing& m_drawing;
    Moment m_moment;
    double m_line;  // The height of a line of text.
};

}  // namespace

HeapDrawing paintHeaps(QPainter& painter, const HeapFrame& frame, const QRectF& area, const Theme& theme,
                       const HeapEmphasis& emphasis) {
    HeapDrawing drawing;
    painter.setRenderHint(QPainter::Antialiasing);
    QRectF rest = area.adjusted(14, 6, -14, -2);
    const auto lanes = static_cast<double>(frame.lanes.size());
    const double spare = rest.height() - (lanes > 1 ? lanes * theme.scaled(70) : theme.scaled(230));
    if (frame.showsChart && spare >= theme.scaled(64)) {
        const double height = std::clamp<double>(spare, 0, std::max<double>(rest.height() / 5, theme.scaled(84)));
        drawing.chart =
            paintFragmentation(painter, frame, {rest.left(), rest.bottom() - height, rest.width(), height}, theme);
        rest.setHeight(rest.height() - height - 4);
    }
    if (lanes == 1) {
        LanePainter lane(painter, frame, 0, theme, emphasis, drawing);
        // The room of the index depends on the allocator alone, so that the strips hold still.
        const bool hasOneRow = frame.lanes[0].run->script().config.type->takes(AllocatorSetting::Holes);
        const double indexHeight =
            hasOneRow ? theme.scaled(52) : rest.height() * (rest.height() > theme.scaled(200) ? 0.36 : 0);
        const double stripsHeight =
            std::min<double>(rest.height() - indexHeight, hasOneRow ? theme.scaled(300) : rest.height());
        lane.paintGroups({rest.topLeft(), QSizeF(rest.width(), stripsHeight)});
        if (indexHeight > 0) lane.paintIndex(rest.adjusted(0, stripsHeight + 2, 0, 0));
        return drawing;
    }
    Bytes scale = 0;
    for (const HeapLane& lane : frame.lanes) scale = std::max(scale, lane.run->peakReserved());
    for (std::size_t lane = 0; lane < frame.lanes.size(); ++lane) {
        const QRectF row(rest.left(), rest.top() + rest.height() * static_cast<double>(lane) / lanes, rest.width(),
                         rest.height() / lanes);
        LanePainter(painter, frame, lane, theme, emphasis, drawing).paintBeside(row, scale);
    }
    return drawing;
}

}  // namespace stowage::ui
