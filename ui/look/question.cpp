#include "ui/look/question.h"

#include <QPushButton>

#include <algorithm>

namespace stowage::ui {

void askQuestion(QWidget* parent, const QString& title, const QString& text, const std::vector<Answer>& answers) {
    auto* box = new QMessageBox(QMessageBox::Question, title, {}, QMessageBox::Cancel, parent);
    box->setTextFormat(Qt::PlainText);
    box->setText(text);
    for (const Answer& answer : answers) {
        QPushButton* button = box->addButton(answer.button);
        if (!answer.text.isEmpty()) button->setText(answer.text);
    }
    box->setDefaultButton(answers.front().button);
    const auto answered = [box, answers](int button) {
        const auto answer =
            std::ranges::find(answers, static_cast<QMessageBox::StandardButton>(button), &Answer::button);
        if (answer != answers.end()) answer->act();
        box->deleteLater();
    };
    QObject::connect(box, &QMessageBox::finished, box, answered, Qt::QueuedConnection);
    box->open();
}

}  // namespace stowage::ui
