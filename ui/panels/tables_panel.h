#pragma once

#include "ui/panels/tensor_table.h"

namespace stowage::ui {

// The table of tensors and, on a tab beside it when there are any, those that are left out.
class TablesPanel : public QWidget {
    Q_OBJECT

public:
    explicit TablesPanel(Workbench& bench);

    TensorTable& tensors() const { return *m_tensors; }
    // Asks for the size of the first tensor that has none.
    void giveSize() const { m_giveSize(); }

signals:
    void sizeRequested();  // The user wants to give the selected tensor a size.

private:
    TensorTable* m_tensors;
    std::function<void()> m_giveSize;
};

}  // namespace stowage::ui
