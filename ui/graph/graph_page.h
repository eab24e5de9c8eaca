#pragma once

#include "ui/document/jobs.h"
#include "ui/graph/graph_canvas.h"
#include "ui/panels/page.h"

namespace stowage::ui {

// The dataflow of the current plan, with the minimap and the legend below. While it is hidden it holds no layout.
class GraphPage : public Page {
    Q_OBJECT

public:
    // It takes over the steps that `planCamera` shows when it is shown, and hands its own back when it is hidden.
    GraphPage(Workbench& bench, Camera& planCamera);

    GraphCanvas& canvas() const { return *m_canvas; }

    void fit() override { m_camera.fit(); }
    void zoomBy(double factor) override { m_canvas->zoomBy(factor); }
    void goToPeak() override;
    void reveal(ItemId item) override;
    std::optional<Figure> figure(QSize size) const override;

signals:
    void failed(const QString& message);

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    void followScene();
    void showGraph(Graph graph);
    void takeOverView();
    bool isUpToDate() const;

    Workbench& m_bench;
    Camera& m_planCamera;
    Camera m_camera;
    GraphCanvas* m_canvas;
    QWidget* m_foot;
    Jobs m_jobs{1, [this](const QString& message) { Q_EMIT failed(message); }};
};

}  // namespace stowage::ui
