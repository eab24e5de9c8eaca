#pragma once

#include "ui/document/workbench.h"

#include <QFrame>

class QLabel;
class QScrollArea;

namespace stowage::ui {

class ValueEdit;

// A card with a field for each symbolic dimension. It hides if the document has none.
class DimensionsPanel : public QFrame {
    Q_OBJECT

public:
    explicit DimensionsPanel(Workbench& bench);

    // Focuses the first dimension that is unbound, or else the first of all.
    void edit();

signals:
    void finished();

private:
    struct Row {
        std::string name;
        ValueEdit* field = nullptr;
        QLabel* result = nullptr;
    };

    void makeRows();
    void showValues();
    void fitRows();

    Workbench& m_bench;
    QLabel* m_state;
    QLabel* m_whyFixed;
    QScrollArea* m_area;
    std::vector<Row> m_rows;
};

}  // namespace stowage::ui
