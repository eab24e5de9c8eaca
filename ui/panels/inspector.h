#pragma once

#include "ui/document/workbench.h"
#include "ui/scene/properties.h"

#include <QScrollArea>

class QCheckBox;
class QGridLayout;
class QLabel;

namespace stowage::ui {

class StackView;
class ValueEdit;

// Shows all that is known of the selected tensor, with fields to change it. Of several tensors it shows the totals.
class Inspector : public QScrollArea {
    Q_OBJECT

public:
    explicit Inspector(Workbench& bench);

    void edit(Field field);

signals:
    void finished();

private:
    ValueEdit* makeField(Field field, const QString& name);
    QWidget* makeFields();
    void showFields(std::optional<ItemId> item);
    void showGivenSize();
    void setSubject(std::optional<Origin> subject);
    void showStack(std::span<const ItemId> items);
    void refresh();
    void showProperties(const std::vector<Property>& properties);

    Workbench& m_bench;
    QLabel* m_title;
    QLabel* m_hint;
    QGridLayout* m_grid;
    StackView* m_stack;
    QWidget* m_form = nullptr;
    ValueEdit* m_given = nullptr;  // Takes the size of a tensor that has none, or a new shape for an input.
    QLabel* m_givenLabel = nullptr;
    QCheckBox* m_pinned = nullptr;
    std::map<Field, ValueEdit*> m_fields;
    std::optional<Origin> m_subject;                  // What the fields show, and change.
    std::vector<std::pair<QLabel*, QLabel*>> m_rows;  // The labels are reused, so that nothing flickers.
};

}  // namespace stowage::ui
