#include "ui/explain/simulation_card.h"

#include "core/trace/simulation_description.h"
#include "ui/look/layouts.h"
#include "ui/look/widgets.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QToolButton>

namespace stowage::ui {
namespace {

QLayout* makeExportLine(const SimulatedRun& run) {
    const QString line = uiText(exportLineOf(run));
    // A zero-width space lets the line wrap after the name of the variable.
    QLabel* code = makeWrappingLabel(QString(line).replace(u'=', u"=\u200B"_s), u"code"_s);
    QToolButton* copy = makeButton(u"Copy"_s, plainTip(line), [line] { QGuiApplication::clipboard()->setText(line); });
    return makeColumn({code, {copy, 0, Qt::AlignRight}});
}

QLayout* makeRunRow(const Simulation& simulation, const SimulatedRun& run, AdviceJob& adviceJob) {
    auto* title = new ElidedLabel(u"small"_s);
    title->setText(uiText(titleOf(simulation, run)));
    const std::string outcome = describeOutcome(simulation, run);
    auto* figures = new ElidedLabel(u"caption"_s);
    figures->setText(uiText("{}{}{}", formatRange(run.leastCapacity), outcome.empty() ? "" : " · ", outcome));
    QToolButton* open = makeButton(u"Open"_s, u"Step through this run, from its failure or its peak"_s,
                                   [&adviceJob, simulation, run] { Q_EMIT adviceJob.runRequested(simulation, run); });
    open->setAccessibleName(u"Open: "_s + title->text());
    return makeRow({{makeWidget(makeColumn({title, figures}, {.spacing = 0})), 1}, {open, 0, Qt::AlignVCenter}});
}

}  // namespace

QWidget* makeSimulationCard(const Simulation& simulation, AdviceJob& adviceJob) {
    QLabel* verdict = makeWrappingLabel(uiText(describeVerdict(simulation)), u"small"_s);
    verdict->setAccessibleName(u"Allocator verdict"_s);
    QBoxLayout* column = makeColumn({makeLabel(u"Allocator settings"_s, u"heading"_s), verdict},
                                    {.margins = {8, 5, 6, 6}, .spacing = 4});
    if (const SimulatedRun* best = recommendedRun(simulation)) column->addLayout(makeExportLine(*best));
    column->addWidget(makeWrappingLabel(uiText(describeBasis(simulation)), u"caption"_s));
    column->addWidget(makeLabel(u"Device memory needed"_s, u"muted"_s));
    for (const SimulatedRun& run : simulation.runs) column->addLayout(makeRunRow(simulation, run, adviceJob));
    auto* card = new QFrame;
    setKind(card, u"entry"_s);
    card->setLayout(column);
    return card;
}

}  // namespace stowage::ui
