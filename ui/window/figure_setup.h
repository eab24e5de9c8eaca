#pragma once

#include "ui/tab/tab.h"

namespace stowage::ui {

// The user's choices for exported figures. All but the title are remembered between runs.
class FigureSetup {
public:
    explicit FigureSetup(Workbench& bench) : m_bench(bench) {}

    FigureStyle style() const;

    // Opens a dialog with a preview of the tab's figure. Its changes take effect at once.
    void edit(QWidget* window, const Tab& tab);

private:
    Workbench& m_bench;
    std::optional<QString> m_title;
};

}  // namespace stowage::ui
