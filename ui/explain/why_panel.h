#pragma once

#include "ui/document/workbench.h"

#include <QWidget>

class QComboBox;
class QGridLayout;
class QLabel;

namespace stowage::ui {

class TailList;
class ValueEdit;

// Says why the plan needs what it does at the peak or at another step: the totals, the diagnosis, and what is live.
class WhyPanel : public QWidget {
    Q_OBJECT

public:
    explicit WhyPanel(Workbench& bench);

    void editStep();

signals:
    void finished();
    void stepRequested(stowage::Step step);  // The step is to be brought into view.

private:
    Status goTo(const QString& text);
    void refresh();
    void showTotals(const Explanation& explanation);
    void showListings(const StepReport& report);

    Workbench& m_bench;
    QLabel* m_title;
    ValueEdit* m_step;
    QGridLayout* m_totals;
    QLabel* m_diagnosis;
    QComboBox* m_listing;
    QWidget* m_live;
    TailList* m_tail;
    QLabel* m_footer;
    std::vector<Listing> m_offered;
    bool m_wantsTail = false;  // The list of the tail comes after those in m_offered.
};

}  // namespace stowage::ui
