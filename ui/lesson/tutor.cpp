#include "ui/lesson/tutor.h"

#include "core/alloc/run.h"
#include "ui/look/strings.h"

#include <QDir>
#include <QFileInfo>
#include <QScopedValueRollback>
#include <QTimer>

#include <limits>

namespace stowage::ui {

namespace {

void addTotals(const PlanJob& planJob, LearnerState& state) {
    for (const PlannerSummary& summary : planJob.summaries()) {
        if (summary.total) state.totals.emplace(summary.planner->id, *summary.total);
    }
}

}  // namespace

Tutor::Tutor(Workbench& bench, std::vector<Tab*> tabs) : m_bench(bench), m_tabs(std::move(tabs)) {
    const auto endUnlessOwn = [this] {
        if (!m_opening) end();
    };
    for (const EditSession* session : bench.sessions) connect(session, &EditSession::opened, this, endUnlessOwn);
    bench.activities.push_back(&m_openedPlanning);
    for (const PlanJob* planJob : {&bench.planJob, &m_openedPlanning}) {
        connect(planJob, &PlanJob::sceneChanged, this, &Tutor::refresh);
        connect(planJob, &PlanJob::summariesChanged, this, &Tutor::refresh);
    }
    connect(&bench.selection, &Selection::changed, this, &Tutor::refresh);
    connect(&bench.explanationJob, &ExplanationJob::moved, this, &Tutor::refresh);
    for (const Tab* tab : m_tabs) connect(tab, &Tab::changed, this, &Tutor::refresh);
}

void Tutor::start(Lesson lesson, const QString& path) {
    m_lesson = std::move(lesson);
    m_path = path;
    m_page = 0;
    open(0, true);
}

void Tutor::turnTo(std::size_t page) {
    if (!m_lesson || page >= m_lesson->pages.size()) return;
    openingPageOf(page) == openingPageOf(m_page) ? open(page, false) : reopen(page);
}

void Tutor::reopen(std::size_t page) {
    const auto hasEditsToSavedFile = [](const EditSession* session) {
        return session->canSaveInPlace() && session->hasUnsavedWork();
    };
    const auto proceed = [this, page] {
        if (m_lesson && page < m_lesson->pages.size()) open(page, true);
    };
    std::ranges::any_of(m_bench.sessions, hasEditsToSavedFile) ? Q_EMIT aboutToDiscard(proceed) : proceed();
}

void Tutor::end() {
    if (!std::exchange(m_lesson, std::nullopt)) return;
    m_openedPlanning.clear();
    Q_EMIT changed();
}

std::size_t Tutor::openingPageOf(std::size_t page) const {
    while (!m_lesson->pages[page].opensSomething()) --page;
    return page;
}

Result<LoadedFile> Tutor::load(const LessonPage& page) const {
    if (!page.content.empty()) return loadContent(page.content, m_lesson->title, page.options);
    const QString path = page.sample.empty() ? QFileInfo(m_path).dir().filePath(QString::fromStdString(page.file))
                                             : u":/samples/"_s + QString::fromStdString(page.sample);
    // The learner's edits must not be saved over the teacher's file.
    return loadFile(path, page.options).map([](LoadedFile file) {
        file.mayOverwrite = false;
        if (std::holds_alternative<LoadedScript>(file.content)) file.path.clear();
        return file;
    });
}

void Tutor::open(std::size_t page, bool reloads) {
    const LessonPage& openingPage = m_lesson->pages[openingPageOf(page)];
    if (reloads) {
        auto file = load(openingPage);
        if (file && std::holds_alternative<Lesson>(file->content)) file = fail("it opens another lesson");
        if (!file) {
            Q_EMIT failed(
                uiText("{}: page {}: {}", m_path.toStdString(), openingPageOf(page) + 1, file.error().message));
            if (page == 0) end();
            return;
        }
        const QScopedValueRollback opening(m_opening, true);
        if (const auto* script = std::get_if<LoadedScript>(&file->content)) {
            m_givenScript = script->script;
            m_bench.session.open({.content = script->blankProblem});
        }
        m_bench.sessionFor(*file).open(*file);
        planAsOpened();
    }
    m_page = page;
    m_pageText = {};
    m_stepToShow = m_lesson->pages[page].step;
    for (Tab* tab : m_tabs) tab->showPage(m_lesson->pages[page]);
    Q_EMIT tabRequested(m_lesson->pages[page].view.value_or(openingPage.view.value_or("")));
    Q_EMIT changed();
    refresh();
}

void Tutor::showEndOfScript() {
    for (Tab* tab : m_tabs) tab->showPage({.request = std::numeric_limits<std::size_t>::max()});
}

void Tutor::planAsOpened() {
    m_openedPlanning.clear();
    if (!quotesOpenedState(*m_lesson)) return;
    m_openedPlanning.setContext(m_bench.planJob.context());
    m_openedPlanning.follow(m_bench.session.asOpened());
    m_openedRun = runScript(m_givenScript);
}

std::optional<LearnerState> Tutor::stateAsOpened() const {
    if (!m_openedPlanning.sceneIsFinal()) return std::nullopt;
    const Solution& solution = m_openedPlanning.scene()->solution();
    const Step step = m_lesson->pages[m_page].step.value_or(solution.problem().live.peakStep);
    LearnerState opened{
        .given = m_bench.session.asOpened(),
        .givenScript = m_givenScript,
        .solution = solution,
        .run = m_openedRun.get(),
        .step = plannedSteps(solution.problem()).contains(step) ? step : solution.problem().live.peakStep};
    addTotals(m_openedPlanning, opened);
    return opened;
}

void Tutor::refresh() {
    const PlanJob& planJob = m_bench.planJob;
    if (!m_lesson || m_opening || !planJob.sceneIsCurrent()) return;
    if (const auto step = std::exchange(m_stepToShow, std::nullopt)) m_bench.explanationJob.setStep(step);
    const Problem& problem = planJob.scene()->problem();
    const std::optional<LearnerState> opened = stateAsOpened();
    LearnerState learner{.given = m_bench.session.asOpened(),
                         .givenScript = m_givenScript,
                         .solution = planJob.scene()->solution(),
                         .selected = m_bench.selection.itemsIn(problem),
                         .step = m_bench.explanationJob.stepIn(problem),
                         .opened = opened ? &*opened : nullptr};
    for (const Tab* tab : m_tabs) tab->describeLearner(learner);
    addTotals(planJob, learner);

    const LessonPage& page = m_lesson->pages[m_page];
    const auto filledIn = [&](const std::string& text) {
        return QString::fromStdString(fillPlaceholders(text, page, learner));
    };
    const bool wasDone = m_pageText.done;
    m_pageText = {.text = filledIn(page.text)};
    if (page.task) {
        const Marking marking = mark(*page.task, learner);
        m_pageText.task = filledIn(page.task->text);
        m_pageText.done = marking.done;
        // The call is queued, since the script is in the middle of an edit.
        if (marking.done && !wasDone && page.task->served) QTimer::singleShot(0, this, &Tutor::showEndOfScript);
        m_pageText.verdict = marking.done ? u"Done. "_s + filledIn(page.task->done) : uiText(marking.objection);
    }
    Q_EMIT changed();
}

}  // namespace stowage::ui
