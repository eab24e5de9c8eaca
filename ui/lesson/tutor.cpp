#include "ui/lesson/tutor.h"

#include "ui/look/strings.h"

#include <QDir>
#include <QFileInfo>
#include <QScopedValueRollback>

namespace stowage::ui {

Tutor::Tutor(Workbench& bench) : m_bench(bench) {
    const auto endUnlessOwn = [this] {
        if (!m_opening) end();
    };
    connect(&bench.session, &Session::opened, this, endUnlessOwn);
    connect(&bench.buddy, &BuddySession::opened, this, endUnlessOwn);
    connect(&bench.planning, &Planning::sceneChanged, this, &Tutor::read);
    connect(&bench.planning, &Planning::standingsChanged, this, &Tutor::read);
    connect(&bench.selection, &Selection::changed, this, &Tutor::read);
    connect(&bench.explaining, &Explaining::moved, this, &Tutor::read);
    connect(&bench.buddy, &BuddySession::runChanged, this, &Tutor::read);
}

void Tutor::start(Lesson lesson, const QString& path) {
    m_lesson = std::move(lesson);
    m_path = path;
    m_page = 0;
    open(0, true);
}

void Tutor::turnTo(std::size_t page) {
    if (!m_lesson || page >= m_lesson->pages.size()) return;
    openerOf(page) == openerOf(m_page) ? open(page, false) : reopen(page);
}

void Tutor::reopen(std::size_t page) {
    const auto isAtStake = [](const auto& work) { return work.canSaveInPlace() && work.hasUnsavedWork(); };
    const auto proceed = [this, page] {
        if (m_lesson && page < m_lesson->pages.size()) open(page, true);
    };
    isAtStake(m_bench.session) || isAtStake(m_bench.buddy) ? Q_EMIT aboutToDiscard(proceed) : proceed();
}

void Tutor::end() {
    if (std::exchange(m_lesson, std::nullopt)) Q_EMIT changed();
}

std::size_t Tutor::openerOf(std::size_t page) const {
    while (!m_lesson->pages[page].opensSomething()) --page;
    return page;
}

Result<LoadedFile> Tutor::load(const LessonPage& page) const {
    if (!page.content.empty()) return loadContent(page.content, m_lesson->title, page.options);
    const QString path = page.sample.empty() ? QFileInfo(m_path).dir().filePath(QString::fromStdString(page.file))
                                             : u":/samples/"_s + QString::fromStdString(page.sample);
    // The learner's edits must not be saved over the teacher's file.
    return loadFile(path, page.options).map([](LoadedFile file) {
        file.isDocument = false;
        return file;
    });
}

void Tutor::open(std::size_t page, bool afresh) {
    const LessonPage& opener = m_lesson->pages[openerOf(page)];
    if (afresh) {
        auto file = load(opener);
        if (file && file->lesson) file = fail("it opens another lesson");
        if (!file) {
            Q_EMIT failed(shown("{}: page {}: {}", m_path.toStdString(), openerOf(page) + 1, file.error().message));
            if (page == 0) end();
            return;
        }
        const QScopedValueRollback opening(m_opening, true);
        if (file->script) {
            m_givenScript = *file->script;
            m_bench.buddy.open(*file->script, {});
            file = LoadedFile{.problem = file->problem};
        }
        m_bench.session.open(*file);
    }
    m_page = page;
    m_reading = {};
    Q_EMIT viewRequested(m_lesson->pages[page].view.value_or(opener.view.value_or(View::Plan)));
    Q_EMIT changed();
    read();
}

void Tutor::read() {
    const Planning& planning = m_bench.planning;
    if (!m_lesson || m_opening || !planning.sceneIsCurrent()) return;
    const Problem& problem = planning.scene()->problem();
    LearnerState learner{.given = m_bench.session.asOpened(),
                         .givenScript = m_givenScript,
                         .solution = planning.scene()->solution(),
                         .run = *m_bench.buddy.run(),
                         .selected = m_bench.selection.itemsIn(problem),
                         .step = m_bench.explaining.stepIn(problem)};
    for (const Planning::Standing& standing : planning.standings()) {
        if (standing.total) learner.totals.emplace(standing.planner->id, *standing.total);
    }

    const LessonPage& page = m_lesson->pages[m_page];
    const auto spoken = [&](const std::string& text) {
        return QString::fromStdString(fillPlaceholders(text, page, learner));
    };
    m_reading = {.text = spoken(page.text)};
    if (page.task) {
        const Marking marking = mark(*page.task, learner);
        m_reading.task = spoken(page.task->text);
        m_reading.done = marking.done;
        m_reading.verdict = marking.done ? u"Done. "_s + spoken(page.task->done) : shown(marking.objection);
    }
    Q_EMIT changed();
}

}  // namespace stowage::ui
