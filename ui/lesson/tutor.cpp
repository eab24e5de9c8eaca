#include "ui/lesson/tutor.h"

#include "core/alloc/run.h"
#include "core/io/export.h"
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
    m_page = m_lesson->currentPage;
    open(m_page, true);
    if (m_lesson) Q_EMIT started();
}

void Tutor::startOver() {
    m_lesson->work.erase(m_page);
    reopen(m_page);
}

void Tutor::recordWork() {
    const ScenePtr& scene = m_bench.planJob.scene();
    if (!scene || !m_lesson->pages[m_page].task) return;
    const Session& session = m_bench.session;
    LearnerState learner{.given = session.asOpened(), .givenScript = m_givenScript, .solution = scene->solution()};
    for (const Tab* tab : m_tabs) tab->describeLearner(learner);
    PageWork work{.guesses = learner.guesses};
    if (m_lesson->pages[m_page].task->atPeak) work.step = m_bench.explanationJob.stepIn(scene->problem());
    if (m_showsScript && learner.run) work.content = jsonOf(learner.run->script());
    if (!m_showsScript && session.document() != session.asOpened()) work.content = jsonOf(session.document());
    for (const ItemId item : m_bench.selection.itemsIn(scene->problem()))
        work.selected.push_back(nameOf(scene->problem(), item));
    m_lesson->work[m_page] = std::move(work);
}

// The document that the page opened stays the one to compare with, so the work is restored as edits to it.
Status Tutor::restoreWork(const PageWork& work) {
    Session& session = m_bench.session;
    Document wanted = session.asOpened();
    if (!work.content.empty()) {
        const auto file = loadContent(work.content, m_lesson->title, {});
        if (!file) return fail(file.error());
        if (std::holds_alternative<Lesson>(file->content) ||
            std::holds_alternative<LoadedScript>(file->content) != m_showsScript)
            return fail("it is not of the page's kind");
        if (m_showsScript) {
            m_bench.sessionFor(*file).open(*file);
        } else {
            wanted = std::get<ProblemPtr>(file->content)->document;
        }
    }
    if (wanted != session.document()) {
        const Edit edit{.graph = static_cast<const TensorGraph&>(wanted),
                        .options = wanted.options,
                        .order = wanted.order,
                        .pools = wanted.pools};
        if (Status restored = session.perform(u"Restore Work"_s, edit); !restored) return restored;
    }
    const std::set<std::string_view> names(work.selected.begin(), work.selected.end());
    std::vector<Origin> selected;
    for (const TensorId id : wanted.tensors.ids()) {
        if (names.contains(wanted.tensors[id].name)) selected.emplace_back(id);
    }
    m_bench.selection.set(std::move(selected));
    if (work.step) m_stepToShow = work.step;
    return {};
}

Status Tutor::saveProgress(const QString& path) {
    if (!m_lesson) return fail("no lesson is open");
    recordWork();
    Lesson saved = *m_lesson;
    saved.currentPage = m_page;
    for (LessonPage& page : saved.pages) {
        if (!page.file.empty())
            page.file =
                QFileInfo(path)
                    .dir()
                    .relativeFilePath(QFileInfo(m_path).dir().absoluteFilePath(QString::fromStdString(page.file)))
                    .toStdString();
    }
    return saveLesson(saved, path.toStdString());
}

void Tutor::turnTo(std::size_t page) {
    if (!m_lesson || page >= m_lesson->pages.size()) return;
    recordWork();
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
            if (page == m_page) end();
            return;
        }
        const QScopedValueRollback opening(m_opening, true);
        const auto* script = std::get_if<LoadedScript>(&file->content);
        m_showsScript = script != nullptr;
        m_givenScript = script ? script->script : Script();
        if (script) m_bench.session.open({.content = script->blankProblem});
        m_bench.sessionFor(*file).open(*file);
        planAsOpened();
    }
    m_page = page;
    m_pageText = {};
    m_stepToShow = m_lesson->pages[page].step;
    const auto work = m_lesson->work.find(page);
    if (work != m_lesson->work.end()) {
        const QScopedValueRollback opening(m_opening, true);
        if (const Status restored = restoreWork(work->second); !restored)
            Q_EMIT failed(
                uiText("{}: the work on page {}: {}", m_path.toStdString(), page + 1, restored.error().message));
    }
    for (Tab* tab : m_tabs) {
        tab->showPage(m_lesson->pages[page]);
        if (work != m_lesson->work.end()) tab->resume(work->second);
    }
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
