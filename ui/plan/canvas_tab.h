#pragma once

#include "ui/canvas/plan_canvas.h"
#include "ui/tab/tab.h"

namespace stowage::ui {

// A tab built around a canvas that shows the current plan.
class CanvasTab : public Tab {
public:
    PlanCanvas& canvas() const { return *m_canvas; }
    Camera& camera() const { return m_camera; }

    void fit() override;
    void zoomBy(double factor) override { m_canvas->zoomBy(factor); }
    void goToPeak() override;
    void reveal(ItemId item) override;
    void showRefusal(const Error& error) override { m_canvas->showRefusal(error); }

protected:
    CanvasTab(Workbench& bench, PlanCanvas::Use use, Camera* sharedCamera = nullptr);

    Workbench& bench() const { return m_bench; }

private:
    Workbench& m_bench;
    Camera m_ownCamera;
    Camera& m_camera;
    PlanCanvas* m_canvas;
};

}  // namespace stowage::ui
