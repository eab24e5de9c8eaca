#pragma once

#include "ui/document/jobs.h"
#include "ui/graph/graph_canvas.h"
#include "ui/tab/tab.h"

namespace stowage::ui {

// Shows the data flow of the current plan, with the minimap and the legend below. While it is hidden it holds no
// layout.
class GraphTab : public Tab {
    Q_OBJECT

public:
    // When it is shown, the tab takes over the steps that the plan's camera shows. When hidden, it hands its own back.
    explicit GraphTab(const TabContext& context);

    GraphCanvas& canvas() const { return *m_canvas; }

    TabParts parts() override { return {.showsExplanations = true}; }
    void fit() override { m_camera.fit(); }
    void zoomBy(double factor) override { m_canvas->zoomBy(factor); }
    void goToPeak() override;
    void reveal(ItemId item) override;
    std::optional<Figure> figure(QSize size) const override;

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
