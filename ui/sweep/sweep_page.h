#pragma once

#include "ui/document/workbench.h"
#include "ui/panels/page.h"

class QComboBox;

namespace stowage::ui {

class FigureStrip;
class SweepChart;
class ValueEdit;

// The Sweep tab: the chart, the answer above it, and the choice of dimension and range below.
class SweepPage : public Page {
    Q_OBJECT

public:
    explicit SweepPage(Workbench& bench);

    void fit() override { setRange(std::nullopt); }
    void zoomBy(double factor) override;
    std::optional<Figure> figure(QSize size) const override;

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    QWidget* makeControls();
    void setRange(std::optional<SweepRange> range);
    void offerDimensions();
    void refresh();

    Workbench& m_bench;
    FigureStrip* m_summary;
    SweepChart* m_chart;
    QComboBox* m_dimension;
    ValueEdit* m_range;
    QWidget* m_controls;
};

}  // namespace stowage::ui
