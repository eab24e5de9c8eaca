#pragma once

#include "ui/graph/graph_layout.h"

#include <variant>

namespace stowage::ui {

struct PixelPoint {
    double x = 0;
    double y = 0;
};

// A piece of an edge, from left to right. It is straight if it is level, and otherwise an S that is level at both ends.
struct EdgeSegment {
    PixelPoint from;
    PixelPoint to;
    bool arrives = false;  // It ends at an op that reads the edge.
};

// The segments of an edge near the view: the trunk along its lane, and the bends to and from its ops.
struct Route {
    EdgeSegment trunk;
    std::vector<EdgeSegment> bends;
};

using GraphPart = std::variant<std::monostate, OpId, EdgeId, GraphFrameId>;

// Where the parts of a layout lie in pixels, and which of them are in view. The layout must outlive it.
class GraphGeometry {
public:
    // `textScale` is 1 for text of the ordinary size.
    GraphGeometry(const GraphLayout& layout, const Viewport& viewport, double textScale);

    const GraphLayout& layout() const { return m_layout; }

    // The viewport's plot is the area of the lanes, which lies in the middle of plot().
    const Viewport& viewport() const { return m_view; }
    const PixelRect& plot() const { return m_plot; }

    // The plot with the margins beside it, which parts may reach into.
    const PixelRect& bounds() const { return m_bounds; }

    double lanePitch() const { return m_view.pixelsPerHeight() * laneHeight; }
    double rowHeight() const { return m_row; }
    double boxHeight() const { return m_boxHeight; }

    // Whether the view is too far out for boxes and curves.
    bool isOverview() const { return m_view.pixelsPerStep() < 4 || lanePitch() < 3; }
    bool hasLabels() const { return m_view.pixelsPerStep() >= 20 * m_scale && lanePitch() >= 14 * m_scale; }

    double yOf(int lane) const;
    PixelRect boxOf(OpId op) const;
    PixelRect outlineOf(const GraphFrame& frame) const;
    double widthOf(EdgeId edge) const;
    EdgeSegment trunkOf(EdgeId id) const;
    Route routeOf(EdgeId id) const;

    // The steps of the ops in view; `last` is below `first` if there are none.
    Lifetime visibleOps() const { return m_ops; }

    // Where edges crowd into one pixel, only one of them is listed.
    std::vector<EdgeId> visibleEdges() const;
    std::vector<GraphFrameId> visibleFrames() const;

    // Prefers an op to an edge, and an edge to the innermost frame.
    GraphPart partAt(PixelPoint point) const;

private:
    int laneAt(double y) const;
    double centreOf(Step step) const { return m_view.xOf(static_cast<double>(step) + 0.5); }
    PixelPoint confined(double x, double y) const;
    std::optional<EdgeId> edgeAt(PixelPoint point) const;

    const GraphLayout& m_layout;
    Viewport m_view;
    PixelRect m_plot;
    PixelRect m_bounds;
    double m_scale;
    double m_row = 0;
    double m_boxWidth = 0;
    double m_boxHeight = 0;
    Lifetime m_ops;
};

}  // namespace stowage::ui
