#pragma once

#include "core/explain/tail.h"
#include "ui/document/workbench.h"

#include <QListView>

class QStandardItemModel;

namespace stowage::ui {

// Ranks the operators by what they take of a target's tail. Choosing a row asks for the step of its operator.
class TailList : public QListView {
    Q_OBJECT

public:
    explicit TailList(Workbench& bench);

    QSize minimumSizeHint() const override;

signals:
    void stepChosen(stowage::Step step);

private:
    void refresh();
    void choose(const QModelIndex& index);

    Workbench& m_bench;
    QStandardItemModel* m_rows;
    std::vector<TailOwner> m_owners;  // The largest ones, in the order of the rows.
};

}  // namespace stowage::ui
