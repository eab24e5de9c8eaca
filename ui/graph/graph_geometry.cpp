#include "ui/graph/graph_geometry.h"

#include <cmath>

namespace stowage::ui {
namespace {

constexpr double widestPitch = 88;
constexpr double widestBox = 150;
constexpr double tallestBox = 28;
constexpr double constantOpSize = 6;
constexpr double captionRow = 19;
constexpr double margin = 80;
constexpr std::size_t mostFannedOut = 64;

bool holds(const PixelRect& rect, PixelPoint point, double slack = 0) {
    return point.x >= rect.left - slack && point.x <= rect.right + slack && point.y >= rect.top - slack &&
           point.y <= rect.bottom + slack;
}

// The curve is taken as the straight line between its ends, which is near enough for a pointer.
double distanceTo(const EdgeSegment& segment, PixelPoint point) {
    const double dx = segment.to.x - segment.from.x;
    const double dy = segment.to.y - segment.from.y;
    const double along = (point.x - segment.from.x) * dx + (point.y - segment.from.y) * dy;
    const double fraction = std::clamp(along / std::max(dx * dx + dy * dy, 1e-9), 0.0, 1.0);
    return std::hypot(segment.from.x + fraction * dx - point.x, segment.from.y + fraction * dy - point.y);
}

}  // namespace

GraphGeometry::GraphGeometry(const GraphLayout& layout, const Viewport& viewport, double textScale)
    : m_layout(layout), m_view(viewport), m_plot(viewport.plot), m_bounds(viewport.plot), m_scale(textScale) {
    m_bounds.left -= margin * m_scale;
    m_bounds.right += margin * m_scale;

    m_row = std::min(captionRow * m_scale, 0.45 * m_plot.height() / (layout.rowsAbove + layout.rowsBelow + 1));
    const double top = m_plot.top + (layout.rowsAbove + 0.5) * m_row;
    const double bottom = m_plot.bottom - (layout.rowsBelow + 0.5) * m_row;
    const double spare = std::max(bottom - top - widestPitch * m_scale * m_view.heights.length() / laneHeight, 0.0);
    m_view.plot.top = top + spare / 2;
    m_view.plot.bottom = bottom - spare / 2;

    m_boxWidth = std::min(0.68 * m_view.pixelsPerStep(), widestBox * m_scale);
    m_boxHeight = std::min({tallestBox * m_scale, 0.68 * lanePitch(), std::max(m_boxWidth, 8.0)});
    m_ops = m_view.stepsBetween(m_bounds.left, m_bounds.right);
    m_ops.last = std::min<Step>(m_ops.last, std::ssize(layout.lanes.ofOp) - 1);
}

double GraphGeometry::yOf(int lane) const {
    return m_view.yOf((m_layout.lanes.count - lane - 0.5) * laneHeight);
}

int GraphGeometry::laneAt(double y) const {
    const double count = m_layout.lanes.count;
    return static_cast<int>(std::clamp(count - m_view.heightAt(y) / laneHeight, 0.0, count - 1));
}

// Painters are slow, or wrong, on coordinates far off screen.
PixelPoint GraphGeometry::confined(double x, double y) const {
    const double reach = m_view.pixelsPerStep() + margin;
    return {std::clamp(x, m_bounds.left - reach, m_bounds.right + reach),
            std::round(std::clamp(y, m_bounds.top - margin, m_bounds.bottom + margin))};
}

PixelRect GraphGeometry::boxOf(OpId op) const {
    const auto [x, y] = confined(centreOf(stepOf(op)), yOf(m_layout.lanes.ofOp[op]));
    if (m_layout.dataflow.isConstantOp(op)) {
        const double half = std::min(m_boxWidth / 2, constantOpSize / 2);
        return {x - half, m_plot.bottom - constantOpSize - 2, x + half, m_plot.bottom - 2};
    }
    return {x - m_boxWidth / 2, y - m_boxHeight / 2, x + m_boxWidth / 2, y + m_boxHeight / 2};
}

PixelRect GraphGeometry::outlineOf(const GraphFrame& frame) const {
    const double gap = (m_view.pixelsPerStep() - m_boxWidth) / 2;
    const double inset = std::min(1.5 + 3 * frame.depth, 0.8 * gap);
    const double clearance = std::min(m_boxHeight / 2 + 1.3 * m_row, std::max(0.62 * lanePitch(), m_boxHeight / 2 + 9));
    const auto [left, top] =
        confined(m_view.xOf(frame.steps.first) + inset, yOf(frame.topLane) - clearance - frame.rowsAbove * m_row);
    const auto [right, bottom] =
        confined(m_view.xOf(frame.steps.last + 1) - inset, yOf(frame.bottomLane) + clearance + frame.rowsBelow * m_row);
    return {left, top, right, bottom};
}

// The width goes by the square root, since sizes span orders of magnitude and the small ones must still differ.
double GraphGeometry::widthOf(EdgeId edge) const {
    const double fraction =
        static_cast<double>(m_layout.dataflow.edges[edge].bytes) / static_cast<double>(m_layout.dataflow.largestBytes);
    return 1 + std::sqrt(fraction) * std::min(0.25 * m_boxHeight, 0.6 * (m_view.pixelsPerStep() - m_boxWidth));
}

EdgeSegment GraphGeometry::trunkOf(EdgeId id) const {
    const Edge& edge = m_layout.dataflow.edges[id];
    const Lifetime steps = edge.steps();
    const double y = yOf(m_layout.lanes.ofEdge[id]);
    // At the ends of the graph, an open end has only the plot's margins to lie in.
    const double start = steps.first < 0 ? m_view.xOf(Step{0}) - 28 * m_scale : centreOf(steps.first);
    const double end = std::min(centreOf(steps.last), m_view.xOf(m_view.world.steps) + 4 * m_scale);
    const double from = edge.hasOpenStart() ? start : centreOf(steps.first + 1) - m_boxWidth / 2;
    const double to = edge.hasOpenEnd() ? end : centreOf(steps.last - 1) + m_boxWidth / 2;
    return {confined(std::min(from, to), y), confined(to, y)};
}

Route GraphGeometry::routeOf(EdgeId id) const {
    const Edge& edge = m_layout.dataflow.edges[id];
    const auto portsAt = [this](Step step) {
        const PixelRect box = boxOf(static_cast<OpId>(step));
        const double y = std::round((box.top + box.bottom) / 2);
        return std::pair<PixelPoint, PixelPoint>({box.left, y}, {box.right, y});
    };
    Route route{.trunk = trunkOf(id)};
    const PixelPoint start = route.trunk.from;
    const PixelPoint end = route.trunk.to;
    const Lifetime steps = edge.steps();
    const double gap = m_view.pixelsPerStep() - m_boxWidth;
    for (auto port = std::ranges::lower_bound(edge.ports, m_ops.first - 1, {}, &Port::step);
         port != edge.ports.end() && port->step <= m_ops.last + 1; ++port) {
        const auto [in, out] = portsAt(port->step);
        const double before = edge.hasOpenStart() ? std::max(in.x - gap, start.x) : in.x - gap;
        const double after = edge.hasOpenEnd() ? std::min(out.x + gap, end.x) : out.x + gap;
        // Between a writer and a reader that are neighbours, there is no room to go by way of the trunk.
        const Port* previous = edge.portAt(port->step - 1);
        const bool direct = port->reads && previous && previous->writes;
        if (direct) route.bends.push_back({portsAt(port->step - 1).second, in, true});
        const bool fedByTrunk = !direct || (steps.first < port->step - 1 && route.bends.back().from.y != start.y);
        if (port->reads && fedByTrunk) route.bends.push_back({{before, start.y}, in, true});
        if (port->writes && (edge.hasOpenEnd() || steps.last > port->step + 1))
            route.bends.push_back({out, {after, start.y}});
    }
    return route;
}

std::vector<EdgeId> GraphGeometry::visibleEdges() const {
    const Dataflow& dataflow = m_layout.dataflow;
    const auto lastStep = [&dataflow](EdgeId edge) { return dataflow.edges[edge].steps().last; };
    const auto stepsToAPixel = static_cast<Step>(std::min(1 / m_view.pixelsPerStep(), 1e9));
    const int stride = static_cast<int>(std::max(1 / lanePitch(), 1.0));
    std::vector<EdgeId> visible;
    for (int lane = laneAt(m_plot.top); lane <= laneAt(m_plot.bottom); lane += stride) {
        const std::vector<EdgeId>& edges = m_layout.lanes.edgesIn[lane];
        auto edge = std::ranges::lower_bound(edges, m_ops.first, {}, lastStep);
        while (edge != edges.end() && dataflow.edges[*edge].steps().first <= m_ops.last) {
            visible.push_back(*edge);
            edge = std::ranges::lower_bound(edge + 1, edges.end(), lastStep(*edge) + stepsToAPixel, {}, lastStep);
        }
    }
    if (isOverview()) return visible;

    // An edge whose lane is out of view may still bend into view.
    for (Step step = m_ops.first; step <= m_ops.last; ++step) {
        const std::vector<EdgeId>& edges = dataflow.edgesAt[static_cast<OpId>(step)];
        std::copy_n(edges.begin(), std::min(edges.size(), mostFannedOut), std::back_inserter(visible));
    }
    std::ranges::sort(visible);
    visible.erase(std::ranges::unique(visible).begin(), visible.end());
    return visible;
}

std::vector<GraphFrameId> GraphGeometry::visibleFrames() const {
    constexpr double leastWidth = 10;
    std::vector<GraphFrameId> visible;
    for (const GraphFrameId id : m_layout.frames.ids()) {
        const Lifetime steps = m_layout.frames[id].steps;
        if (steps.overlaps(m_ops) && static_cast<double>(steps.length()) * m_view.pixelsPerStep() >= leastWidth)
            visible.push_back(id);
    }
    return visible;
}

std::optional<EdgeId> GraphGeometry::edgeAt(PixelPoint point) const {
    std::optional<EdgeId> nearest;
    double least = 5;
    for (const EdgeId edge : visibleEdges()) {
        Route route = isOverview() ? Route{trunkOf(edge)} : routeOf(edge);
        if (route.trunk.from.x < route.trunk.to.x) route.bends.push_back(route.trunk);
        for (const EdgeSegment& segment : route.bends) {
            const double distance = distanceTo(segment, point) - widthOf(edge) / 2;
            if (distance >= least) continue;
            least = distance;
            nearest = edge;
        }
    }
    return nearest;
}

GraphPart GraphGeometry::partAt(PixelPoint point) const {
    if (!holds(m_bounds, point)) return {};
    const Step step = m_view.stepsBetween(point.x, point.x).first;
    if (m_ops.contains(step) && holds(boxOf(static_cast<OpId>(step)), point, 1)) return static_cast<OpId>(step);
    if (const auto edge = edgeAt(point)) return *edge;
    GraphPart innermost;
    for (const GraphFrameId frame : visibleFrames()) {
        if (holds(outlineOf(m_layout.frames[frame]), point, m_row / 3)) innermost = frame;
    }
    return innermost;
}

}  // namespace stowage::ui
