#include "ui/explain/advice_panel.h"

#include "core/trace/simulation_description.h"
#include "core/verify/verdict.h"
#include "ui/explain/simulation_card.h"
#include "ui/look/layouts.h"
#include "ui/look/strings.h"
#include "ui/look/value_edit.h"
#include "ui/look/widgets.h"

#include <QGridLayout>
#include <QScrollArea>
#include <QToolButton>

namespace stowage::ui {

namespace {

// Advice on a recorded run replaces it by a static plan, which by itself can turn the verdict. The text is empty for
// any other plan.
QString describeChangeOfBaseline(const Suggestion& suggestion, const ScenePtr& scene) {
    if (!scene || !isRecordedRun(scene->solution())) return {};
    QString text = uiText("The verdict is now for a static plan, not for the recorded run of {}.",
                          formatBytes(footprintOf(scene->solution())));
    if (!suggestion.edit.replaced.empty())
        text += uiText(" The change itself takes that plan from {} to {}.",
                       formatBytes(suggestion.total + suggestion.saving), formatBytes(suggestion.total));
    return text;
}

}  // namespace

AdvicePanel::AdvicePanel(Workbench& bench)
    : m_adviceJob(bench.adviceJob),
      m_planJob(bench.planJob),
      m_state(makeLabel({}, u"caption"_s)),
      m_outcome(makeWrappingLabel({}, u"story"_s)),
      m_entries(new QScrollArea) {
    setAccessibleName(u"What would help"_s);
    m_entries->setWidgetResizable(true);
    m_entries->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_entries->setFocusPolicy(Qt::NoFocus);

    m_request =
        makeButton(u"Work it out"_s, u"Plans this large file several times over"_s, [this] { m_adviceJob.request(); });
    auto* heading =
        makeRow({{makeLabel(u"What would help"_s, u"heading"_s), 1}, m_state, m_request}, {.margins = {9, 7, 9, 0}});
    setLayout(makeColumn({heading, m_outcome, {m_entries, 1}}));
    m_outcome->setAccessibleName(u"Outcome"_s);
    m_outcome->setMargin(6);
    m_outcome->hide();
    connect(&bench.session, &Session::opened, m_outcome, &QWidget::hide);
    connect(&bench.session, &Session::changed, m_outcome, &QWidget::hide);

    // The refresh is queued, since it deletes the entry whose button may have caused it.
    connect(&m_adviceJob, &AdviceJob::changed, this, &AdvicePanel::refresh, Qt::QueuedConnection);
    refresh();
}

QWidget* AdvicePanel::makeEntry(const Suggestion& suggestion) {
    const bool saves = suggestion.saving > 0;
    auto* entry = new QFrame;
    setKind(entry, u"entry"_s);
    QLabel* title = makeWrappingLabel(uiText(suggestion.title), saves ? u"heading"_s : u"muted"_s);
    auto* grid = new QGridLayout(entry);
    grid->setContentsMargins(8, 5, 6, 6);
    grid->setVerticalSpacing(2);
    grid->setColumnStretch(0, 1);
    grid->addWidget(title, 0, 0, 1, saves ? 1 : 2);

    const bool hasCode = !suggestion.code.empty();  // The code then takes the place beside the button.
    grid->addWidget(makeWrappingLabel(uiText(describe(suggestion)), u"caption"_s), 1, 0, 1, saves && !hasCode ? 1 : 2);
    if (!saves) return entry;
    if (hasCode) {
        QLabel* code = makeWrappingLabel(uiText(suggestion.code), u"code"_s);
        code->setTextInteractionFlags(Qt::TextSelectableByMouse);
        grid->addWidget(code, 2, 0);
    }

    QLabel* saving = makeLabel(uiText(formatByteChange(-suggestion.saving)), u"good"_s);
    saving->setToolTip(uiText("The {} then takes {}.", suggestion.code.empty() ? "plan" : "peak",
                              formatBytesInFull(suggestion.total)));
    grid->addWidget(saving, 0, 1, Qt::AlignRight | Qt::AlignTop);
    auto* apply = new QAction(u"Apply"_s, entry);
    QToolButton* button = makeButton(apply);
    button->setAccessibleName(u"Apply: "_s + title->text());
    grid->addWidget(button, hasCode ? 2 : 1, 1, Qt::AlignRight | Qt::AlignBottom);
    connect(apply, &QAction::triggered, this, [this, button, suggestion] {
        const QString outcome =
            suggestion.code.empty() ? describeChangeOfBaseline(suggestion, m_planJob.scene()) : QString();
        const Status done = m_adviceJob.apply(suggestion);
        if (!done) showRefusalAt(button, {}, done.error());
        m_outcome->setText(outcome);
        m_outcome->setVisible(done && !outcome.isEmpty());
        Q_EMIT applied();
    });
    return entry;
}

void AdvicePanel::refresh() {
    const AdviceJob::State state = m_adviceJob.state();
    const Advice& advice = m_adviceJob.advice();
    const bool helps =
        advice.allocator || !advice.fixes.empty() || !advice.suggestions.empty() || !advice.whatIfs.empty();
    m_request->setVisible(state == AdviceJob::State::OnRequest);
    m_state->setText(state == AdviceJob::State::Working ? u"planning…"_s : QString());
    if (state == AdviceJob::State::Stale && helps && m_entries->widget()) {
        m_entries->widget()->setEnabled(false);
        return;
    }

    auto* content = new QWidget;
    auto* layout = new QVBoxLayout(content);
    layout->setContentsMargins(5, 0, 5, 5);
    layout->setSpacing(5);
    const auto addAll = [&](const QString& caption, const std::vector<Suggestion>& suggestions) {
        if (!suggestions.empty() && !caption.isEmpty()) layout->addWidget(makeWrappingLabel(caption, u"caption"_s));
        for (const Suggestion& suggestion : suggestions) layout->addWidget(makeEntry(suggestion));
    };
    const auto& scene = m_planJob.scene();
    if (scene && scene->problem().runtime && !wholeArenaOf(scene->problem()))
        layout->addWidget(
            makeWrappingLabel(u"No plan makes this model load. It needs other operators or types."_s, u"small"_s));
    else if (state == AdviceJob::State::Done && advice.suggestions.empty() && advice.fixes.empty() && !advice.allocator)
        layout->addWidget(makeWrappingLabel(u"No option saves 1% of this plan or more."_s, u"small"_s));
    if (state == AdviceJob::State::Stale)
        layout->addWidget(makeWrappingLabel(u"This follows when the planners are done."_s, u"caption"_s));
    // A setting costs nothing, so one that helps comes before any change to the code.
    const bool settingHelps = advice.allocator && recommendedRun(*advice.allocator);
    if (settingHelps) layout->addWidget(makeSimulationCard(*advice.allocator, m_adviceJob));
    addAll(u"In your code, by the peak of live memory"_s, advice.fixes);
    if (advice.allocator && !settingHelps) layout->addWidget(makeSimulationCard(*advice.allocator, m_adviceJob));
    addAll(advice.fixes.empty() && !advice.allocator ? QString() : u"With a static plan"_s, advice.suggestions);
    addAll(u"What-ifs, which need a change to the model"_s, advice.whatIfs);
    addAll(u"Tried, and no help"_s, advice.ruledOut);
    layout->addStretch();
    m_entries->setWidget(content);
}

}  // namespace stowage::ui
