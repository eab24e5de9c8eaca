#include "ui/panels/option_controls.h"

#include "ui/look/widgets.h"

#include <QBoxLayout>
#include <QComboBox>

namespace stowage::ui {

OptionControls::OptionControls(Workbench& bench) : m_bench(bench), m_layout(new QHBoxLayout(this)) {
    m_layout->setContentsMargins({});
    addPlanner();
}

void OptionControls::addPlanner() {
    QComboBox* box = makeComboBox(u"Planner"_s);
    for (const Planner& planner : planners()) box->addItem(shown(planner.title));
    box->setSizeAdjustPolicy(QComboBox::AdjustToContentsOnFirstShow);
    m_layout->addWidget(makeLabel(u"Planner"_s, u"muted"_s));
    m_layout->addWidget(box);
    connect(box, &QComboBox::activated, this,
            [this](int row) { m_bench.session.choosePlanner(m_bench.planning.standings()[row].planner->id); });
    connect(&m_bench.planning, &Planning::standingsChanged, box, [this, box] {
        const auto& standings = m_bench.planning.standings();
        box->setEnabled(!standings.empty());
        if (!standings.empty() && box->count() != std::ssize(standings)) {
            box->clear();
            for (const auto& standing : standings) box->addItem(shown(standing.planner->title));
        }
        if (const Planner* chosen = m_bench.planning.chosen()) box->setCurrentText(shown(chosen->title));
    });
}

}  // namespace stowage::ui
