#pragma once

#include "ui/document/workbench.h"

#include <QListView>

namespace stowage::ui {

// Lists what is live at the explained step, with a bar for each group. Choosing a row selects its tensors.
class LiveList : public QListView {
    Q_OBJECT

public:
    explicit LiveList(Workbench& bench);

    QSize minimumSizeHint() const override;

private:
    void selectMembers(const QModelIndex& index);

    Workbench& m_bench;
};

}  // namespace stowage::ui
