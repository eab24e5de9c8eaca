#pragma once

#include "ui/allocator/run_job.h"
#include "ui/canvas/plan_canvas.h"

class QLabel;

namespace stowage::ui {

// While a document makes the requests, shows the allocator's own layout beside the best static plan, on one scale and
// with a cursor at the current request.
class LayoutPair : public QWidget {
    Q_OBJECT

public:
    LayoutPair(Workbench& bench, const RunJob& runJob);

    // The call is null at the start of the run.
    void showCall(const Call* call);

private:
    void showScenes();

    const RunJob& m_runJob;
    Camera m_camera;
    PlanCanvas* m_own;
    PlanCanvas* m_best;
    QLabel* m_ownCaption;
    QLabel* m_bestCaption;
};

}  // namespace stowage::ui
