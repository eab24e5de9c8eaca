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
    void sizeRequested();  // For the selected tensor.

private:
    TensorTable* m_tensors;
};

}  // namespace stowage::ui
