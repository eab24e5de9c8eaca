#pragma once

#include "ui/document/workbench.h"

#include <QStatusBar>
#include <QTimer>

class QLabel;
class QProgressBar;
class QToolButton;

namespace stowage::ui {

// What is open and how far its plan can be trusted; and, for work that takes long enough to notice, progress and
// Cancel.
class StatusBar : public QStatusBar {
    Q_OBJECT

public:
    explicit StatusBar(Workbench& bench);

private:
    void showPlan();
    void showActivity();
    Activity& foremost() const;

    Workbench& m_bench;
    QLabel* m_plan;
    QLabel* m_activity;
    QProgressBar* m_progress;
    QToolButton* m_stop = nullptr;
    QToolButton* m_longer = nullptr;
    QToolButton* m_cancel;
    QToolButton* m_resume;
    QTimer m_patience;
    bool m_slow = false;
};

}  // namespace stowage::ui
