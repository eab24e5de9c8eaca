#pragma once

#include "ui/look/value_edit.h"

#include <QStyledItemDelegate>

namespace stowage::ui {

// Edits a table's cell in a ValueEdit, which applies the text itself. The field stays open while its text is refused.
class ValueDelegate : public QStyledItemDelegate {
public:
    using MakeField = std::function<ValueEdit*(const QModelIndex&)>;

    ValueDelegate(QObject* parent, MakeField makeField);

    QWidget* createEditor(QWidget* parent, const QStyleOptionViewItem& option, const QModelIndex& index) const override;
    void setEditorData(QWidget* /*editor*/, const QModelIndex& /*index*/) const override {}
    void setModelData(QWidget* /*editor*/, QAbstractItemModel* /*model*/, const QModelIndex& /*index*/) const override {
    }

protected:
    bool eventFilter(QObject* editor, QEvent* event) override;

private:
    MakeField m_makeField;
};

}  // namespace stowage::ui
