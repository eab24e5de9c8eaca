#pragma once

#include "ui/document/workbench.h"

#include <QListView>

namespace stowage::ui {

// The live bytes of the current account, a bar for each share. Choosing a row selects its tensors.
class ShareList : public QListView {
    Q_OBJECT

public:
    explicit ShareList(Workbench& bench);

    QSize minimumSizeHint() const override;

private:
    void selectMembers(const QModelIndex& index);

    Workbench& m_bench;
};

}  // namespace stowage::ui
