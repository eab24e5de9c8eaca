#pragma once

#include "core/lesson/guesses.h"

#include <QWidget>

class QAction;
class QComboBox;

namespace stowage::ui {

// While it is switched on, asks before each allocation of a run which free block will serve it. The widget lists the
// answers, so that the keyboard can give one too.
class RequestQuiz : public QWidget {
    Q_OBJECT

public:
    RequestQuiz();

    QAction* command() const { return m_command; }
    bool isOn() const;
    const Guesses& guesses() const { return m_guesses; }

    // Starts afresh on a run, or goes on after the guesses that are given. A null run cannot be predicted.
    void setRun(RunPtr run, Guesses guesses = {});
    // Any allocation before the position that has no guess counts as a miss.
    void showPosition(std::size_t position);

    // Each is empty if it does not apply at the position: the question, and the verdict on the current request's guess.
    QString question() const;
    QString verdict() const;
    bool isAsking() const { return m_asked.has_value(); }

    void answerWith(const HeapBlock& block);

signals:
    void answered(std::size_t request);

private:
    void answer(const Guess& guess);

    QAction* m_command;
    QComboBox* m_answers;
    RunPtr m_run;
    Guesses m_guesses;
    std::size_t m_position = 0;
    std::optional<std::size_t> m_asked;
    std::vector<Guess> m_offered;  // There is one for each row of m_answers.
};

}  // namespace stowage::ui
