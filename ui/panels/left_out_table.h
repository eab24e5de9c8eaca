#pragma once

#include "ui/document/workbench.h"
#include "ui/panels/plain_table.h"

namespace stowage::ui {

// The tensors that have no place in the plan, each with the reason.
class LeftOutTable : public PlainTable {
    Q_OBJECT

public:
    explicit LeftOutTable(Workbench& bench);
};

}  // namespace stowage::ui
