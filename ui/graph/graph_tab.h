#pragma once

#include "ui/document/jobs.h"
#include "ui/graph/graph_canvas.h"
#include "ui/tab/tab.h"

namespace stowage::ui {

class PlanCanvas;

// Shows the data flow of the current plan, with the minimap and the legend below. A large graph opens folded by module,
// and a small one can be built by hand, with its plan below it. While the tab is hidden it holds no layout.
class GraphTab : public Tab {
    Q_OBJECT

public:
    // When it is shown, the tab takes over the steps that the plan's camera shows. When hidden, it hands its own back.
    explicit GraphTab(const TabContext& context);

    GraphCanvas& canvas() const { return *m_canvas; }

    TabParts parts() override;
    void fit() override { m_camera.fit(); }
    void zoomBy(double factor) override { m_canvas->zoomBy(factor); }
    void goToPeak() override;
    void reveal(ItemId item) override;
    std::optional<Figure> figure(const FigureStyle& style) const override;

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    QWidget* makeEditButtons();
    void followScene();
    void followPlan();
    void unfoldModule(OpId op);
    // Unfolds down to the op at this step, and brings that into view.
    void revealStep(Step step);
    void showGraph(Graph graph);
    void takeOverView();
    bool isUpToDate() const;

    Workbench& m_bench;
    Camera& m_planCamera;
    Camera m_camera;
    GraphCanvas* m_canvas;
    Camera m_planPaneCamera;
    PlanCanvas* m_planPane;
    QWidget* m_foot;
    QWidget* m_editButtons = nullptr;
    QAction* m_folds;
    QAction* m_showsPlan;
    Modules m_modules;                    // These are worked out when the graph is first shown folded.
    std::optional<Lifetime> m_opsToShow;  // The view goes to these ops of the next layout.
    Jobs m_jobs{1, [this](const QString& message) { Q_EMIT failed(message); }};
};

}  // namespace stowage::ui
