#pragma once

#include "ui/tab/tab.h"

class QComboBox;
class QScrollArea;

namespace stowage::ui {

class CallTreeView;
class MetricStrip;
class TimelineChart;

// The live bytes over the run, stacked by what the colours stand for, and under them the call tree of one step.
class TimelineTab : public Tab {
    Q_OBJECT

public:
    explicit TimelineTab(const TabContext& context);

    TabParts parts() override;
    void fit() override { m_camera.fit(); }
    void zoomBy(double factor) override;
    void goToPeak() override;
    void reveal(ItemId item) override;
    std::optional<Figure> figure(const FigureStyle& style) const override;

protected:
    void showEvent(QShowEvent* /*event*/) override;

private:
    void followScene();
    void followStep();
    void showSummary();

    Workbench& m_bench;
    Camera& m_camera;
    MetricStrip* m_summary;
    TimelineChart* m_chart;
    QComboBox* m_axis;
    CallTreeView* m_callTree;
    QScrollArea* m_callTreeArea;
    Jobs m_timelineJobs{1, [this](const QString& message) { Q_EMIT failed(message); }};
    Jobs m_callTreeJobs{1, [this](const QString& message) { Q_EMIT failed(message); }};
};

}  // namespace stowage::ui
