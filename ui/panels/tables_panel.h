#pragma once

#include "ui/panels/tensor_table.h"

namespace stowage::ui {

// The table of tensors and, on a tab beside it when there are any, those that are left out.
class TablesPanel : public QWidget {
    Q_OBJECT

public:
    explicit TablesPanel(Workbench& bench);

    TensorTable& tensors() const { return *m_tensors; }

signals:
    void sizeRequested();  // The user wants to give the selected tensor a size.

private:
    TensorTable* m_tensors;
};

}  // namespace stowage::ui
