#pragma once

#include "ui/document/workbench.h"

#include <QComboBox>

namespace stowage::ui {

// Shows and sets the reuse level. While its list is open, it plans at every level and shows what each would save.
class ReuseBox : public QComboBox {
    Q_OBJECT

public:
    static constexpr int savingRole = Qt::UserRole;
    static constexpr int worthwhileRole = Qt::UserRole + 1;

    explicit ReuseBox(Workbench& bench);

    void showPopup() override;
    void hidePopup() override;

private:
    void showLevel();
    void choose(int row);
    void planEachLevel();

    Workbench& m_bench;
    Jobs m_jobs{1, [](const QString& /*failure*/) {}};
};

}  // namespace stowage::ui
