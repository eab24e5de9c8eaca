#pragma once

#include "ui/panels/preview_box.h"

namespace stowage::ui {

// Shows and sets the reuse level. While its list is open, it plans at every level and shows what each would save.
class ReuseBox : public PreviewBox {
    Q_OBJECT

public:
    explicit ReuseBox(Workbench& bench);

private:
    static void planEachLevel(const Document& document, const PlanContext& context, const RowReporter& report);

    void showLevel();
    void choose(int row);
};

}  // namespace stowage::ui
