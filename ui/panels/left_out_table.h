#pragma once

#include "ui/document/workbench.h"
#include "ui/panels/plain_table.h"

namespace stowage::ui {

// The tensors that have no place in the plan, each with the reason. Those of unknown size come first.
class LeftOutTable : public PlainTable {
    Q_OBJECT

public:
    explicit LeftOutTable(Workbench& bench);

    // Goes to the first row, which is the tensor whose size the others wait for.
    void editFirst();

signals:
    void editRequested();
};

}  // namespace stowage::ui
