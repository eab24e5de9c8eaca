#pragma once

#include "ui/canvas/plan_canvas.h"
#include "ui/panels/page.h"

namespace stowage::ui {

// A page built around a canvas that shows the current plan.
class CanvasPage : public Page {
public:
    PlanCanvas& canvas() const { return *m_canvas; }
    Camera& camera() { return m_camera; }
    const Camera& camera() const { return m_camera; }

    void fit() override;
    void zoomBy(double factor) override { m_canvas->zoomBy(factor); }
    void goToPeak() override;
    void reveal(ItemId item) override;

protected:
    CanvasPage(Workbench& bench, PlanCanvas::Use use);

    Workbench& bench() const { return m_bench; }

private:
    Workbench& m_bench;
    Camera m_camera;
    PlanCanvas* m_canvas;
};

}  // namespace stowage::ui
