#include "ui/look/value_edit.h"

#include "ui/look/widgets.h"

#include <QKeyEvent>
#include <QToolTip>

#include <algorithm>
#include <array>

namespace stowage::ui {

void showRefusalAt(QWidget* widget, QPoint position, const Error& error) {
    const QPoint place = widget->mapToGlobal(position);
    const QString text = plainTip(asSentence(uiText(error.message)));
    // The call is queued, since a tooltip would hide on the key press or change of focus that led here.
    QMetaObject::invokeMethod(widget->window(), [=] { QToolTip::showText(place, text); }, Qt::QueuedConnection);
}

bool isBriefFocusLoss(const QFocusEvent& event) {
    constexpr std::array reasons{Qt::PopupFocusReason, Qt::MenuBarFocusReason, Qt::ActiveWindowFocusReason};
    return std::ranges::count(reasons, event.reason()) > 0;
}

ValueEdit::ValueEdit(const QString& name, std::function<Status(const QString&)> apply) : m_apply(std::move(apply)) {
    setAccessibleName(name);
    connect(this, &QLineEdit::textEdited, this, [this] { setKind(this, {}); });
}

void ValueEdit::setValue(const QString& value) {
    m_value = value;
    if (!isModified() && text() != value) revert();
}

Status ValueEdit::offer() {
    if (!isModified()) return {};
    setModified(false);
    Status done = m_apply(text());
    if (done) {
        revert();
        return done;
    }
    setModified(true);
    setKind(this, u"refused"_s);
    showRefusalAt(this, {0, height() - 12}, done.error());
    return done;
}

void ValueEdit::revert() {
    setText(m_value);
    if (!hasFocus()) setCursorPosition(0);
    setKind(this, {});
}

// With no typing to take back, Undo and Redo are the window's.
bool ValueEdit::event(QEvent* event) {
    if (event->type() == QEvent::ShortcutOverride && !isModified()) {
        const auto* key = static_cast<QKeyEvent*>(event);
        if (key->matches(QKeySequence::Undo) || key->matches(QKeySequence::Redo)) return false;
    }
    return QLineEdit::event(event);
}

void ValueEdit::keyPressEvent(QKeyEvent* event) {
    if (event->key() == Qt::Key_Escape) {
        revert();
        Q_EMIT finished();
    } else if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) {
        if (offer()) Q_EMIT finished();
    } else {
        QLineEdit::keyPressEvent(event);
    }
}

void ValueEdit::focusOutEvent(QFocusEvent* event) {
    if (!isBriefFocusLoss(*event) && !offer()) revert();
    QLineEdit::focusOutEvent(event);
}

Status takeTyping(const QWidget& window) {
    for (ValueEdit* field : window.findChildren<ValueEdit*>()) {
        if (!field->isVisible()) continue;
        if (const Status taken = field->offer(); !taken)
            return fail("the field {} is not valid: {}. Correct it, or press Escape",
                        inQuotes(field->accessibleName().toStdString()), taken.error().message);
    }
    return {};
}

void dropTyping(const QWidget& window) {
    for (ValueEdit* field : window.findChildren<ValueEdit*>()) {
        if (field->isModified()) field->revert();
    }
}

}  // namespace stowage::ui
