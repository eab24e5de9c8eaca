#pragma once

#include "ui/document/workbench.h"

#include <QWidget>

class QLabel;
class QScrollArea;
class QToolButton;

namespace stowage::ui {

// Shows each suggestion of what would help on a card, with a button that applies it.
class AdvicePanel : public QWidget {
    Q_OBJECT

public:
    explicit AdvicePanel(Workbench& bench);

signals:
    void applied();

protected:
    void showEvent(QShowEvent* /*event*/) override { m_adviceJob.setWanted(true); }
    void hideEvent(QHideEvent* /*event*/) override { m_adviceJob.setWanted(false); }

private:
    QWidget* makeEntry(const Suggestion& suggestion);
    void refresh();

    AdviceJob& m_adviceJob;
    const PlanJob& m_planJob;
    QLabel* m_state;
    QLabel* m_outcome;
    QToolButton* m_request = nullptr;
    QScrollArea* m_entries;
};

}  // namespace stowage::ui
