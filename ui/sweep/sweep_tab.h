#pragma once

#include "ui/sweep/sweep_job.h"
#include "ui/tab/tab.h"

class QComboBox;

namespace stowage::ui {

class MetricStrip;
class SweepChart;
class ValueEdit;

// The Sweep tab: the chart, the answer above it, and the choice of dimension and range below.
class SweepTab : public Tab {
    Q_OBJECT

public:
    explicit SweepTab(const TabContext& context);

    const SweepJob& job() const { return m_job; }

    void fit() override { setRange(std::nullopt); }
    void zoomBy(double factor) override;
    std::optional<Figure> figure(const FigureStyle& style) const override;
    QString whyNoFigure() const override { return m_job.isBusy() ? QString() : m_job.whyNone(); }

protected:
    void showEvent(QShowEvent* /*event*/) override { m_job.setWanted(true); }
    void hideEvent(QHideEvent* /*event*/) override { m_job.setWanted(false); }

private:
    QWidget* makeControls();
    Status typeRange(const QString& text);
    void setRange(std::optional<SweepRange> range);
    void offerDimensions();
    void refresh();

    Workbench& m_bench;
    SweepJob m_job{m_bench.session, m_bench.planJob};
    MetricStrip* m_summary;
    SweepChart* m_chart;
    QComboBox* m_dimension;
    ValueEdit* m_range;
    QWidget* m_controls;
};

}  // namespace stowage::ui
