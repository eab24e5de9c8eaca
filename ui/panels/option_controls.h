#pragma once

#include "ui/document/workbench.h"

#include <QWidget>

class QHBoxLayout;

namespace stowage::ui {

// The options that shape the plan, as a row of controls that show the document's values.
class OptionControls : public QWidget {
    Q_OBJECT

public:
    explicit OptionControls(Workbench& bench);

private:
    void addPlanner();

    Workbench& m_bench;
    QHBoxLayout* m_layout;
};

}  // namespace stowage::ui
