#include "ui/look/value_delegate.h"

#include <QKeyEvent>

namespace stowage::ui {

ValueDelegate::ValueDelegate(QObject* parent, MakeField makeField)
    : QStyledItemDelegate(parent), m_makeField(std::move(makeField)) {}

QWidget* ValueDelegate::createEditor(QWidget* parent, const QStyleOptionViewItem& /*option*/,
                                     const QModelIndex& index) const {
    ValueEdit* field = m_makeField(index);
    field->setParent(parent);
    // After a reset, the row may stand for something else.
    connect(index.model(), &QAbstractItemModel::modelAboutToBeReset, field, &ValueEdit::revert);
    return field;
}

// Applying the text may reset the model, and the view then closes the field by itself.
bool ValueDelegate::eventFilter(QObject* editor, QEvent* event) {
    auto* field = static_cast<ValueEdit*>(editor);
    if (event->type() == QEvent::FocusOut && isBriefFocusLoss(*static_cast<QFocusEvent*>(event))) return false;
    if (event->type() == QEvent::KeyPress) {
        const int key = static_cast<QKeyEvent*>(event)->key();
        if (key == Qt::Key_Escape) field->revert();
        const bool confirms = key == Qt::Key_Return || key == Qt::Key_Enter || key == Qt::Key_Tab;
        if (confirms && (!field->offer() || field->isHidden())) return true;
    }
    return QStyledItemDelegate::eventFilter(editor, event);
}

}  // namespace stowage::ui
