#pragma once

#include "ui/document/workbench.h"

#include <QWidget>

class QLabel;
class QScrollArea;
class QToolButton;

namespace stowage::ui {

// What would help, a card each, with a button that applies it.
class AdvicePanel : public QWidget {
    Q_OBJECT

public:
    explicit AdvicePanel(Workbench& bench);

signals:
    void applied();

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    QWidget* makeEntry(const Suggestion& suggestion);
    void refresh();

    Advising& m_advising;
    QLabel* m_state;
    QToolButton* m_request = nullptr;
    QScrollArea* m_entries;
};

}  // namespace stowage::ui
