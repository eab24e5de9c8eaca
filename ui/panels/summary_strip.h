#pragma once

#include "ui/document/workbench.h"
#include "ui/panels/figure_strip.h"

namespace stowage::ui {

// The plan in five figures, and what it does not include.
class SummaryStrip : public FigureStrip {
    Q_OBJECT

public:
    explicit SummaryStrip(Workbench& bench);

private:
    void refresh();

    Workbench& m_bench;
};

}  // namespace stowage::ui
