#pragma once

#include <QMessageBox>

#include <functional>
#include <vector>

namespace stowage::ui {

struct Answer {
    QMessageBox::StandardButton button;
    std::function<void()> act;
    QString text;  // Without a text, the button has its usual one.
};

// Opens a message box with these answers and Cancel, and returns at once. The first answer is the default. The box is
// deleted only after the answer has been acted on.
void askQuestion(QWidget* parent, const QString& title, const QString& text, const std::vector<Answer>& answers);

}  // namespace stowage::ui
