#include "ui/canvas/axes_painter.h"

#include "core/verify/runtime_claims.h"
#include "core/verify/verdict.h"
#include "ui/canvas/flow_painter.h"
#include "ui/look/strings.h"
#include "ui/scene/properties.h"

#include <bit>
#include <cmath>

namespace stowage::ui {
namespace {

double gutterWidth(const Theme& theme) {
    return theme.scaled(66);
}

double lineHeight(const Theme& theme) {
    return theme.smallFont.pixelSize() + 3;
}

// Rounds up to 1, 2 or 5 times a power of ten.
Step roundStride(double least) {
    for (Step decade = 1; decade <= maxStep / 10; decade *= 10) {
        for (const Step factor : {1, 2, 5}) {
            if (static_cast<double>(factor * decade) >= least) return factor * decade;
        }
    }
    return maxStep / 2;
}

// Deep inside a large arena, whole offsets do not fit in the gutter, and ticks count from the lowest instead.
void paintOffsetLabels(QPainter& painter, ArenaId arena, const Viewport& viewport, const Theme& theme) {
    const Band& band = viewport.world.bands[arena];
    const double line = lineHeight(theme);
    const bool hasBandAbove = indexOf(arena) + 1 < viewport.world.bands.size() && band.top < viewport.heights.to;
    const double top = hasBandAbove ? band.top - 1.5 * line / viewport.pixelsPerHeight() : viewport.heights.to;
    const double lowest = std::max(band.offsetAt(viewport.heights.from), 0.0);
    const double highest = std::min(band.offsetAt(top), static_cast<double>(maxBytes));
    const double least =
        std::clamp(2.6 * line / viewport.pixelsPerHeight() / band.scale, 1.0, static_cast<double>(maxBytes) / 2);
    const auto stride = static_cast<Bytes>(std::bit_ceil(static_cast<std::uint64_t>(std::ceil(least))));
    if (highest < lowest) return;

    const Bytes first = alignUp(static_cast<Bytes>(std::ceil(lowest)), stride);
    const double room = gutterWidth(theme) - 8;
    const QString widest = uiText(formatBytesLosslessly(first | stride));
    const bool relative = first > 0 && QFontMetricsF(theme.smallFont).horizontalAdvance(widest) > room;
    for (Bytes offset = first; static_cast<double>(offset) <= highest; offset += stride) {
        const double y = viewport.yOf(arena, offset);
        drawRule(painter, viewport.plot.left, viewport.plot.right, y + 1, offset == 0 ? theme.border : theme.grid);
        QString label = uiText(formatBytesLosslessly(offset));
        if (relative)
            label = uiText(offset == first ? formatBytes(first) : "+" + formatBytesLosslessly(offset - first));
        painter.setPen(theme.muted);
        drawFitted(painter, {viewport.plot.left - gutterWidth(theme), y - line / 2, room + 2, line}, Qt::AlignRight,
                   label);
    }
}

struct Limit {
    Bytes offset = 0;
    QString label;
    QColor colour;
    Qt::PenStyle style = Qt::SolidLine;
};

// The highest offset that is left for the plan and a target's tail together.
Bytes capacityLessReserve(const Budget& budget) {
    return std::max<Bytes>(budget.room() + budget.runtime, 0);
}

std::vector<Limit> limitsOf(const Scene& scene, ArenaId arena, const Theme& theme, const PaintOptions& options) {
    const auto& arenas = scene.solution().plan().arenas;
    const Scene::ArenaMarks& marks = scene.marksOf(arena);
    const bool growing = options.arenaSoFar && options.arenaSoFar->first == arena;
    const Bytes size = growing ? options.arenaSoFar->second : arenas[arena].size;
    const bool hasTail = !scene.tailBands().empty();
    QString name = scene.problem().runtime ? u"head"_s : u"arena"_s;
    if (growing) name += u" so far"_s;
    const bool isRun = isRecordedRun(scene.solution());
    if (isRun) name = u"address span"_s;
    const std::string& pool = scene.problem().document.pools[arenas[arena].pool];
    const std::string_view noun = pool.starts_with("arena") ? "" : " arena";
    if (arenas.size() > 1) name = uiText("{}{}, {}", pool, isRun ? " address span" : noun, formatBytes(size));
    std::vector<Limit> limits;
    if (size > 0) limits.push_back({size, marks.lowerBound == size ? name + u" = lower bound"_s : name, theme.text});
    if (marks.lowerBound && marks.lowerBound != size)
        limits.push_back({*marks.lowerBound, hasTail ? u"lower bound of the head"_s : u"lower bound"_s,
                          theme.accentText, Qt::DashLine});
    if (hasTail)
        limits.push_back(
            {footprintOf(scene.solution()), uiText("arena: {}", describeWholeArena(scene.solution())), theme.text});
    if (const auto& budget = marks.budget) {
        limits.push_back({budget->capacity, u"capacity"_s, theme.bad});
        if (budget->reserve > 0)
            limits.push_back({capacityLessReserve(*budget), u"capacity less reserve"_s, theme.bad, Qt::DashLine});
    }
    return limits;
}

using Tags = std::vector<std::pair<QRectF, Limit>>;

// Moves a tag along its line to where it hides least. The left end is the first choice, and the right end the second.
void slideToClearPlace(QRectF& tag, const PixelRect& plot, const DrawList& list, const Tags& earlier) {
    const auto moveTo = [&](double fraction) {
        tag.moveLeft(std::round(plot.left + fraction * (plot.width() - tag.width())));
    };
    const auto costAt = [&](double fraction) {
        moveTo(fraction);
        const auto hides = [&](const Shape& shape) { return tag.intersects(toQRect(shape.rect)); };
        const auto meets = [&](const auto& other) { return tag.intersects(other.first); };
        return std::pair(std::ranges::any_of(earlier, meets), std::ranges::any_of(list.boxes, hides));
    };
    moveTo(std::ranges::min({0.0, 1.0, 0.15, 0.85, 0.3, 0.7, 0.5}, {}, costAt));
}

// Calls `visit` for each arena whose band is in view and tall enough to carry labels.
template <class Visit>
void forEachLabelledBand(const Scene& scene, const Viewport& viewport, const Theme& theme, Visit visit) {
    if (scene.solution().plan().traits.usesBuffers) return;  // Buffers are named in the gutter instead.
    for (const ArenaId arena : scene.solution().plan().arenas.ids()) {
        const Band& band = viewport.world.bands[arena];
        const bool last = indexOf(arena) + 1 == viewport.world.bands.size();
        const bool inView = band.base < viewport.heights.to && (last || band.top > viewport.heights.from);
        if (inView && (band.top - band.base) * viewport.pixelsPerHeight() >= 1.5 * lineHeight(theme)) visit(arena);
    }
}

}  // namespace

PixelRect plotWithin(const QRectF& area, const Theme& theme, bool withOpLabels) {
    const double below = 6 + lineHeight(theme) * (withOpLabels ? 2 : 1);
    const double left = area.left() + gutterWidth(theme);
    const double top = area.top() + 6;
    return {left, top, std::max(area.right() - theme.scaled(12), left + 1), std::max(area.bottom() - below, top + 1)};
}

QRectF columnOf(Step step, const Viewport& viewport) {
    constexpr double leastWidth = 3;
    const double widening = std::max(leastWidth - viewport.pixelsPerStep(), 0.0) / 2;
    const PixelRect& plot = viewport.plot;
    return cutTo({viewport.xOf(step) - widening, plot.top, viewport.xOf(step + 1) + widening, plot.bottom}, plot);
}

void paintStepLabels(QPainter& painter, const Scene& scene, const Viewport& viewport, const Theme& theme) {
    const Lifetime steps = viewport.visibleSteps();
    const double widest = QFontMetricsF(theme.smallFont).horizontalAdvance(uiText(groupDigits(steps.last)));
    const double gap = viewport.pixelsPerStep() >= 8 ? 8 : 40;
    const Step stride = roundStride((widest + gap) / viewport.pixelsPerStep());
    for (Step step = (steps.first + stride - 1) / stride * stride; step <= steps.last; step += stride) {
        const double x = viewport.xOf(static_cast<double>(step) + 0.5);
        if (x < viewport.plot.left - 1 || x > viewport.plot.right + 1) continue;
        const double room = viewport.pixelsPerStep() * static_cast<double>(stride);
        QRectF cell(x - room / 2, viewport.plot.bottom + 4, room, lineHeight(theme));
        if (x + widest / 2 > viewport.plot.right + theme.scaled(10)) continue;
        painter.setPen(theme.text);
        drawFitted(painter, cell, Qt::AlignCenter, uiText(groupDigits(step)));
        const Op* op = stride == 1 ? opAt(scene.problem().graph, step) : nullptr;
        if (!op) continue;
        cell.translate(0, lineHeight(theme));
        painter.setPen(theme.muted);
        drawFitted(painter, cell.adjusted(1, 0, -1, 0), Qt::AlignCenter, uiText(shortLabel(*op)));
    }
}

void paintAxes(QPainter& painter, const Scene& scene, const Viewport& viewport, const Theme& theme) {
    painter.setFont(theme.smallFont);
    if (scene.problem().live.peak > 0) painter.fillRect(columnOf(scene.problem().live.peakStep, viewport), theme.peak);
    forEachLabelledBand(scene, viewport, theme, [&](ArenaId arena) {
        if (const auto& budget = scene.marksOf(arena).budget; budget && budget->reserve > 0) {
            const PixelRect reserve{viewport.plot.left, viewport.yOf(arena, budget->capacity), viewport.plot.right,
                                    viewport.yOf(arena, capacityLessReserve(*budget))};
            painter.fillRect(cutTo(reserve, viewport.plot), withAlpha(theme.bad, 0.06));
        }
        paintOffsetLabels(painter, arena, viewport, theme);
    });
    if (scene.solution().plan().traits.usesBuffers) paintBuffers(painter, scene, viewport, theme);
    paintStepLabels(painter, scene, viewport, theme);
}

void paintLimits(QPainter& painter, const Scene& scene, const Viewport& viewport, const Theme& theme,
                 const DrawList& list, const PaintOptions& options) {
    const PixelRect& plot = viewport.plot;
    painter.setFont(theme.smallFont);
    Tags tags;
    forEachLabelledBand(scene, viewport, theme, [&](ArenaId arena) {
        for (const Limit& limit : limitsOf(scene, arena, theme, options)) {
            const double y = viewport.yOf(arena, limit.offset);
            if (y < plot.top || y > plot.bottom + 0.5) continue;
            drawRule(painter, plot.left, plot.right, y, limit.colour, limit.style);
            QRectF tag({plot.left, 0}, tagSize(painter, limit.label));
            tag.moveTop(std::round(y - tag.height() - 2 < plot.top - 6 ? y + 1 : y - tag.height() - 2));
            slideToClearPlace(tag, plot, list, tags);
            tags.emplace_back(tag, limit);
        }
    });
    for (const auto& [tag, limit] : tags) drawTag(painter, tag, limit.label, limit.colour, withAlpha(theme.card, 0.88));

    // A peak column this narrow would hide behind the boxes, so it is marked over them.
    const QRectF peak = columnOf(scene.problem().live.peakStep, viewport);
    if (scene.problem().live.peak == 0 || peak.isNull() || viewport.pixelsPerStep() >= 6) return;
    const double x = peak.center().x();
    painter.fillRect(peak, withAlpha(theme.bad, 0.25));
    painter.setPen(Qt::NoPen);
    painter.setBrush(theme.bad);
    painter.drawPolygon(QPolygonF({{x - 4, plot.top - 5}, {x + 4, plot.top - 5}, {x, plot.top + 2}}));
}

}  // namespace stowage::ui
