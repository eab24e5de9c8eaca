#pragma once

#include "ui/document/workbench.h"

#include <QStatusBar>

class QLabel;
class QProgressBar;
class QToolButton;

namespace stowage::ui {

// Says what is open and whether its plan is verified. Work that takes long enough to notice gets progress and Cancel.
class StatusBar : public QStatusBar {
    Q_OBJECT

public:
    explicit StatusBar(Workbench& bench);

    // The hint says what can be done in the tab that is in front.
    void setHint(const QString& hint);

private:
    void showPlan();
    void revealProgress();
    void showActivity();

    Workbench& m_bench;
    QLabel* m_plan;
    QLabel* m_hint;
    QLabel* m_activity;
    QProgressBar* m_progress;
    QToolButton* m_stop;
    QToolButton* m_longer;
    QToolButton* m_cancel;
    QToolButton* m_resume;
    Delay m_showDelay{200, [this] { revealProgress(); }};
    bool m_showsProgress = false;
};

}  // namespace stowage::ui
