#pragma once

#include "ui/document/workbench.h"
#include "ui/scene/facts.h"

#include <QScrollArea>

class QGridLayout;
class QLabel;

namespace stowage::ui {

// All that is known of the selected tensor, or the totals of several.
class Inspector : public QScrollArea {
    Q_OBJECT

public:
    explicit Inspector(Workbench& bench);

private:
    void refresh();
    void showFacts(const std::vector<Fact>& facts);

    Workbench& m_bench;
    QLabel* m_title;
    QLabel* m_hint;
    QGridLayout* m_grid;
    std::vector<std::pair<QLabel*, QLabel*>> m_rows;  // Kept and reused, so that nothing flickers.
};

}  // namespace stowage::ui
