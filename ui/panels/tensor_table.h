#pragma once

#include "ui/panels/plain_table.h"
#include "ui/panels/tensor_model.h"

namespace stowage::ui {

// The tensors as rows, with the workbench's selection as its own.
class TensorTable : public PlainTable {
    Q_OBJECT

public:
    explicit TensorTable(Workbench& bench);

signals:
    // The user has moved to this row.
    void visited(stowage::ItemId item);

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    void showColumns();
    void showSelection();
    void publishSelection();

    Workbench& m_bench;
    TensorModel* m_model;
    bool m_syncing = false;
};

}  // namespace stowage::ui
