#pragma once

#include "ui/document/workbench.h"

#include <QWidget>

class QLabel;
class QToolButton;

namespace stowage::ui {

// What a user would most likely want to do, given the verdict.
enum class NextAction : std::uint8_t {
    SetDimensions,
    GiveSizes,
    ChooseTarget,
    AskWhatHelps,
    Search,
    Export,
    Replay,
    AskWhy
};

// Gives the verdict in a sentence, its conditions, and one thing to do next. The numbers behind it fold out.
class VerdictBar : public QWidget {
    Q_OBJECT

public:
    explicit VerdictBar(Workbench& bench);

signals:
    void chosen(stowage::ui::NextAction action);

private:
    void refresh();

    Workbench& m_bench;
    QLabel* m_headline;
    QLabel* m_conditions;
    QToolButton* m_nextButton;
    QToolButton* m_numbersButton;
    QWidget* m_numbers;
    NextAction m_next = NextAction::AskWhy;
};

}  // namespace stowage::ui
