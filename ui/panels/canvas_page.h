#pragma once

#include "ui/canvas/plan_canvas.h"
#include "ui/panels/page.h"

namespace stowage::ui {

// A page built around a canvas that shows the current plan.
class CanvasPage : public Page {
public:
    PlanCanvas& canvas() const { return *m_canvas; }

    void fit() override { m_camera.fit(); }
    void zoomBy(double factor) override { m_canvas->zoomBy(factor); }

    // Also selects what is live there.
    void goToPeak();
    void reveal(ItemId item);

protected:
    CanvasPage(Workbench& bench, PlanCanvas::Use use);

    Workbench& bench() const { return m_bench; }
    Camera& camera() { return m_camera; }
    const Camera& camera() const { return m_camera; }

private:
    Workbench& m_bench;
    Camera m_camera;
    PlanCanvas* m_canvas;
};

}  // namespace stowage::ui
