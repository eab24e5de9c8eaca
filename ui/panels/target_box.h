#pragma once

#include "ui/panels/preview_box.h"

namespace stowage::ui {

// Shows and sets the target. While its list is open, it shows the arena that the model as it is needs on each.
class TargetBox : public PreviewBox {
    Q_OBJECT

public:
    explicit TargetBox(Workbench& bench);

private:
    static void planEachTarget(const Document& document, const PlanContext& context, const RowReporter& report);

    void showTarget();
    void choose(int row);
};

}  // namespace stowage::ui
