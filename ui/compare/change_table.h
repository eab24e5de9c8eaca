#pragma once

#include "core/explain/changes.h"
#include "ui/panels/plain_table.h"

class QComboBox;

namespace stowage::ui {

// Shows one or the other of the lists that `stowage diff` prints.
class ChangeTable : public QWidget {
public:
    explicit ChangeTable(const Appearance& appearance);

    void setLists(ChangeLists lists);
    bool isEmpty() const { return m_sizes.empty() && m_atPeak.empty(); }

private:
    class Model;

    void showChosenList();

    std::vector<Change> m_sizes;
    std::vector<Change> m_atPeak;
    QComboBox* m_choice;
    Model* m_model;
};

}  // namespace stowage::ui
