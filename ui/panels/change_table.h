#pragma once

#include "core/analysis/changes.h"
#include "ui/panels/plain_table.h"

class QComboBox;

namespace stowage::ui {

// What `stowage diff` lists.
struct ChangeLists {
    std::vector<Change> sizes;
    std::vector<Change> atPeak;
};

ChangeLists changeListsOf(const Problem& before, const Problem& after);

// Shows one list or the other.
class ChangeTable : public QWidget {
public:
    explicit ChangeTable(const Appearance& appearance);

    void setLists(ChangeLists lists);

private:
    class Model;

    void showChosenList();

    ChangeLists m_lists;
    QComboBox* m_choice;
    Model* m_model;
};

}  // namespace stowage::ui
