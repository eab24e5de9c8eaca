#pragma once

#include "ui/document/workbench.h"

#include <QListWidget>

namespace stowage::ui {

// Every planner with its total, and a bar of what is needed and what is wasted. Choosing a row switches to it.
class PlannerList : public QListWidget {
    Q_OBJECT

public:
    explicit PlannerList(Workbench& bench);

    QSize sizeHint() const override;

private:
    void refresh();

    Workbench& m_bench;
};

}  // namespace stowage::ui
