#pragma once

#include "core/base/result.h"
#include "ui/look/strings.h"

#include <QLineEdit>

#include <functional>

namespace stowage::ui {

// Shows the reason for a refusal in a tooltip, at the place where the user made the attempt.
void showRefusalAt(QWidget* widget, QPoint position, const Error& error);

// True if the focus has only gone to a menu or another window, and will come back.
bool isBriefFocusLoss(const QFocusEvent& event);

// A field that edits a value kept elsewhere. Pressing Enter or leaving the field passes the text to `apply`. If that
// fails, the field turns red and says why. Escape brings the value back.
class ValueEdit : public QLineEdit {
    Q_OBJECT

public:
    ValueEdit(const QString& name, std::function<Status(const QString&)> apply);

    // Setting the value does not disturb typing that is under way.
    void setValue(const QString& value);

    // Passes the text to `apply` if the user has changed it, and shows any refusal.
    Status offer();
    // Discards any typing.
    void revert();

signals:
    void finished();  // The user has pressed Enter or Escape.

protected:
    bool event(QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void focusOutEvent(QFocusEvent* event) override;

private:
    std::function<Status(const QString&)> m_apply;
    QString m_value;
};

// Offers whatever is being typed in the window. An error names the field, which keeps its text.
Status takeTyping(const QWidget& window);

// Discards whatever is being typed in the window, so that no field passes it on as it loses the focus.
void dropTyping(const QWidget& window);

}  // namespace stowage::ui
