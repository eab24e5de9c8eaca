#include "ui/panels/verdict_bar.h"

#include "core/verify/runtime_claims.h"
#include "ui/look/layouts.h"
#include "ui/look/widgets.h"
#include "ui/panels/summary_strip.h"

#include <QSettings>
#include <QStyle>
#include <QToolButton>

namespace stowage::ui {
namespace {

constexpr auto showsNumbersKey = "window/showsNumbers"_L1;
constexpr Keywords<NextAction, 8> nextActionTitles{{"Set the Dimensions", "Give the Sizes", "Choose a Target",
                                                    "What Would Help?", "Find a Smaller Plan", "Export the Model…",
                                                    "Watch It Being Planned", "Why This Much?"}};
constexpr Keywords<Headline::Tone, 3> toneWords{{"plain", "good", "bad"}};

NextAction nextActionFor(const Scene& scene) {
    constexpr std::size_t mostWorthWatching = 40;
    const Solution& solution = scene.solution();
    const Problem& problem = scene.problem();
    const Document& document = problem.document;
    const auto isUnbound = [&](const std::string& name) { return !document.options.dims.contains(name); };
    if (!isComplete(problem))
        return std::ranges::any_of(document.dimensions, isUnbound) ? NextAction::SetDimensions : NextAction::GiveSizes;
    if (!scene.failures().empty() || !holds(verdictOf(solution))) return NextAction::AskWhatHelps;
    if (problem.items.empty() && document.options.part()) return NextAction::AskWhy;
    if (problem.capabilities.takesTarget && !problem.runtime) return NextAction::ChooseTarget;
    if (problem.capabilities.hasTrace || problem.capabilities.isCompilerDump) return NextAction::AskWhy;
    if (!isOptimal(solution) && !solution.planner().traits.searches) return NextAction::Search;
    if (wholeArenaOf(problem) && !isAsLoaded(solution)) return NextAction::Export;
    const bool isNewPlan = !solution.planner().traits.showsRecordedLayout;
    if (takesPlanBack(document) && isNewPlan && !document.path.empty()) return NextAction::Export;
    return problem.items.size() <= mostWorthWatching ? NextAction::Replay : NextAction::AskWhy;
}

}  // namespace

VerdictBar::VerdictBar(Workbench& bench)
    : m_bench(bench),
      m_headline(makeWrappingLabel({}, u"headline"_s)),
      m_conditions(makeWrappingLabel({}, u"caption"_s)),
      m_nextButton(makeButton(
          {}, {}, [this] { Q_EMIT chosen(m_next); }, u"next"_s)),
      m_numbersButton(makeButton(
          u"Numbers"_s, u"Show the exact bytes, the bound and the waste"_s,
          [this] {
              m_bench.settings.setValue(showsNumbersKey, m_numbersButton->isChecked());
              refresh();
          },
          u"flat"_s)),
      m_numbers(makeSummaryStrip(bench)) {
    m_headline->setAccessibleName(u"Headline"_s);
    m_conditions->setAccessibleName(u"Conditions"_s);
    m_nextButton->setObjectName(u"next"_s);
    m_numbersButton->defaultAction()->setCheckable(true);
    m_numbersButton->defaultAction()->setChecked(bench.settings.value(showsNumbersKey).toBool());
    QWidget* words = makeWidget(makeColumn({m_headline, m_conditions}, {.spacing = 0}));
    auto* top = makeRow({{words, 1}, {m_numbersButton, 0, Qt::AlignVCenter}, {m_nextButton, 0, Qt::AlignVCenter}},
                        {.margins = {12, 6, 8, 0}, .spacing = 6});
    setLayout(makeColumn({top, m_numbers}, {.spacing = 0}));
    connect(&bench.planJob, &PlanJob::sceneChanged, this, &VerdictBar::refresh);
    refresh();
}

void VerdictBar::refresh() {
    const ScenePtr& scene = m_bench.planJob.scene();
    const bool hasTensors = scene && !scene->problem().document.tensors.empty();
    const Headline headline = scene ? scene->headline() : Headline();
    m_headline->setText(uiText(headline.text));
    m_headline->setProperty("tone", uiText(toneWords[headline.tone]));
    m_headline->style()->polish(m_headline);
    m_headline->setEnabled(!m_bench.planJob.isLagging());
    m_nextButton->setVisible(hasTensors);
    m_numbersButton->setVisible(hasTensors);
    m_numbers->setVisible(hasTensors && m_numbersButton->isChecked());

    QStringList conditions;
    QStringList help;
    if (hasTensors) {
        m_next = nextActionFor(*scene);
        m_nextButton->defaultAction()->setIconText(uiText(nextActionTitles[m_next]));
        for (const MetricStrip::Entry& entry : conditionsOf(scene->solution())) {
            conditions << asSentence(entry.caption + u": "_s + entry.value);
            help << entry.help;
        }
    }
    m_conditions->setText(conditions.join(u' '));
    m_conditions->setToolTip(plainTip(help.join(u'\n')));
    m_conditions->setVisible(!conditions.isEmpty() && !m_numbersButton->isChecked());
}

}  // namespace stowage::ui
