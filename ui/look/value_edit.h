#pragma once

#include "core/base/result.h"
#include "ui/look/strings.h"

#include <QLineEdit>

#include <functional>

namespace stowage::ui {

// The reason for a refusal, at the place where the attempt was made.
void showRefusalAt(QWidget* widget, QPoint position, const Error& error);

// A field for a value that lives elsewhere. Enter or leaving the field offers the text; if that is refused, the field
// turns red and says why. Escape brings the value back.
class ValueEdit : public QLineEdit {
    Q_OBJECT

public:
    ValueEdit(const QString& name, std::function<Status(const QString&)> apply);

    // Does not disturb typing that is under way.
    void setValue(const QString& value);

    // True if there was nothing to offer, too.
    bool offer();
    // Gives up any typing.
    void revert();

signals:
    void finished();  // By Enter or Escape.

protected:
    bool event(QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void focusOutEvent(QFocusEvent* event) override;

private:
    std::function<Status(const QString&)> m_apply;
    QString m_value;
};

}  // namespace stowage::ui
