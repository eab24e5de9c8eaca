#pragma once

#include "core/explain/stacked_timeline.h"
#include "ui/canvas/paint_helpers.h"

namespace stowage::ui {

// A scene's live bytes, divided into the entries of its legend.
struct SceneTimeline {
    explicit SceneTimeline(ScenePtr shown);

    ScenePtr scene;
    StackedTimeline timeline;
};

// A part of a timeline, laid out in an area with one column for each pixel.
class TimelinePlot {
public:
    TimelinePlot(std::shared_ptr<const SceneTimeline> source, Span steps, bool inTime, const QRectF& area,
                 const Theme& theme);

    const SceneTimeline& source() const { return *m_source; }
    const QRectF& rect() const { return m_rect; }
    Lifetime steps() const { return m_steps; }

    // Returns the left edge of a step.
    double xOf(Step step) const;
    const StackedTimeline::Column& columnAt(double x) const;

    // `marked` is the step that the user is looking into.
    void paint(QPainter& painter, Step marked, const Theme& theme) const;

private:
    double yOf(Bytes bytes) const;
    void paintAxes(QPainter& painter, const Theme& theme) const;
    void paintAreas(QPainter& painter, const Theme& theme) const;
    void paintPhases(QPainter& painter, const Theme& theme) const;
    void paintLimits(QPainter& painter, const Theme& theme) const;
    void paintMark(QPainter& painter, Step step, const QColor& colour) const;

    std::shared_ptr<const SceneTimeline> m_source;
    StepAxis m_axis;
    Lifetime m_steps;
    QRectF m_rect;
    std::optional<Bytes> m_room;  // What the capacity leaves for the blocks, if that is near enough to be drawn.
    double m_topBytes = 1;
    std::vector<StackedTimeline::Column> m_columns;
};

}  // namespace stowage::ui
