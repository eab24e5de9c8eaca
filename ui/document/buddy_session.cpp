#include "ui/document/buddy_session.h"

#include "core/io/atomic_file.h"
#include "core/io/export.h"
#include "ui/look/strings.h"

#include <QFileInfo>

namespace stowage::ui {
namespace {

// Up to this many requests, a run is made on the spot in a few milliseconds.
constexpr std::size_t shortScript = 3000;

}  // namespace

class BuddySession::Command final : public QUndoCommand {
public:
    Command(BuddySession& session, const QString& title, Splice splice, Cue cue)
        : QUndoCommand(title), m_session(session), m_other(std::move(splice)), m_cue(cue) {}

    void undo() override { redo(); }
    void redo() override {
        m_other = apply(m_session.m_script, std::move(m_other));
        m_session.m_followsDocument = false;
        m_session.rerun(std::exchange(m_cue, Cue::Stay), m_other.first);
    }

private:
    BuddySession& m_session;
    Splice m_other;
    Cue m_cue;
};

BuddySession::BuddySession(Session& session, const Planning& planning) : m_session(session), m_planning(planning) {
    connect(&planning, &Planning::sceneChanged, this, [this] {
        if (m_followsDocument) driveByDocument();
    });
}

QString BuddySession::name() const {
    return m_path.isEmpty() ? u"buddy script"_s : QFileInfo(m_path).baseName();
}

bool BuddySession::canSaveInPlace() const {
    return QFileInfo(m_path).isNativePath() && m_path.endsWith(u".json"_s, Qt::CaseInsensitive);
}

void BuddySession::setFollowsDocument(bool follows) {
    m_followsDocument = follows;
    if (follows) {
        driveByDocument();
    } else {
        rerun(Cue::Before, 0);
    }
}

void BuddySession::open(BuddyScript script, const QString& path, bool isUnsaved) {
    m_script = std::move(script);
    m_path = path;
    m_history.clear();
    if (isUnsaved) m_history.resetClean();
    setFollowsDocument(false);
    Q_EMIT opened();
}

Status BuddySession::save(const QString& path) {
    if (isSameFile(path.toStdString(), m_session.path().toStdString()))
        return fail("{}: this is the document that is open; choose another name", path.toStdString());
    return saveBuddyScript(m_script, path.toStdString()).map([&] {
        m_path = path;
        m_history.setClean();
        Q_EMIT saved();
    });
}

BuddySession::Splice BuddySession::apply(BuddyScript& script, Splice splice) {
    const auto first = script.requests.begin() + static_cast<std::ptrdiff_t>(splice.first);
    const auto last = first + static_cast<std::ptrdiff_t>(splice.count);
    Splice undo{splice.first,
                splice.requests.size(),
                {first, last},
                std::exchange(script.config, splice.config.value_or(script.config))};
    script.requests.insert(script.requests.erase(first, last), splice.requests.begin(), splice.requests.end());
    return undo;
}

Status BuddySession::checkEditable() const {
    if (m_followsDocument) return fail("these requests come from the document; edit its tensors, or switch that off");
    if (isBusy()) return fail("the space is still catching up with the last change");
    return {};
}

Status BuddySession::perform(const QString& title, Splice splice, Cue cue) {
    return checkEditable().map([&] { m_history.push(new Command(*this, title, std::move(splice), cue)); });
}

Status BuddySession::configure(const BuddyConfig& config) {
    if (Status valid = validate(config); !valid || config == m_run->config()) return valid;
    if (!m_followsDocument) return perform(u"Change the Space"_s, {.config = config}, Cue::Stay);
    Options options = m_session.document().options;
    if (config.logMin != m_run->config().logMin) {
        options.buddyLogMin = config.logMin;
        options.buddyLevels.reset();
    }
    if (config.levels != m_run->config().levels) options.buddyLevels = config.levels;
    if (config.trim != m_run->config().trim) options.buddyTrim = config.trim;
    return m_session.perform(u"Change the Buddy Space"_s, {.options = options});
}

// What is typed must make sense where it stands. Mistakes that an edit causes further on are only marked.
Status BuddySession::performTyped(const QString& title, std::size_t first, std::size_t count, const QString& text) {
    const auto requests = checkEditable().and_then([&] { return parseExercise(text.toStdString(), m_script); });
    if (!requests) return fail(requests.error());
    const Splice splice{first, count, *requests};
    if (m_script.requests.size() + requests->size() <= shortScript) {
        BuddyScript trial = m_script;
        apply(trial, splice);
        const BuddyRun run(trial);
        const auto mistake = run.mistakes().lower_bound(first);
        if (mistake != run.mistakes().end() && mistake->first < first + requests->size())
            return fail("{}: {}", describe(trial.requests[mistake->first]), mistake->second);
    }
    return perform(title, splice, requests->size() == 1 && count == 0 ? Cue::Play : Cue::Before);
}

Status BuddySession::append(const QString& exercise) {
    return performTyped(u"Add Request"_s, m_script.requests.size(), 0, exercise);
}

Status BuddySession::rewrite(std::size_t request, const QString& text) {
    return performTyped(u"Edit Request"_s, request, 1, text);
}

Status BuddySession::remove(std::size_t first, std::size_t count) {
    return perform(u"Delete Request"_s, {first, count}, Cue::Before);
}

Status BuddySession::move(std::size_t request, int direction) {
    if (Status editable = checkEditable(); !editable) return editable;
    if (request == (direction < 0 ? 0 : m_script.requests.size() - 1))
        return fail("it is {} already", direction < 0 ? "first" : "last");
    const std::size_t first = direction < 0 ? request - 1 : request;
    return perform(u"Move Request"_s, {first, 2, {m_script.requests[first + 1], m_script.requests[first]}}, Cue::Stay);
}

Status BuddySession::freeAfter(std::size_t request, std::size_t allocation) {
    if (Status editable = checkEditable(); !editable) return editable;
    const auto& outcomes = m_run->outcomes();
    std::size_t later = allocation + 1;
    while (later < outcomes.size() && outcomes[later].allocation != allocation) ++later;
    if (later <= request) return fail("it is being freed already");
    Splice splice{.first = request + 1, .requests = {{.name = m_script.requests[allocation].name}}};
    if (later < outcomes.size()) {
        splice.count = later - request;
        for (std::size_t between = request + 1; between < later; ++between)
            splice.requests.push_back(m_script.requests[between]);
    }
    return perform(u"Free"_s, std::move(splice), Cue::Play);
}

void BuddySession::rerun(Cue cue, std::size_t request) {
    m_jobs.cancel();
    const auto take = [=, this](const std::shared_ptr<const BuddyRun>& run) {
        m_run = run;
        m_problem.reset();
        m_arrivals.clear();
        setIdle();
        Q_EMIT runChanged(cue, request);
    };
    if (m_script.requests.size() <= shortScript) {
        take(std::make_shared<const BuddyRun>(m_script));
        return;
    }
    setBusy(u"Running the script"_s);
    m_jobs.start([take, script = m_script](const Job& job) {
        job.post([take, run = std::make_shared<const BuddyRun>(script, job.stop())] { take(run); });
    });
}

void BuddySession::driveByDocument() {
    if (!m_planning.sceneIsCurrent()) return;
    const std::shared_ptr<const Problem> problem(m_planning.scene(), &m_planning.scene()->problem());
    if (problem == m_problem) return;
    m_jobs.cancel();
    setBusy(u"Running the document's tensors"_s);
    m_jobs.start([this, problem](const Job& job) {
        auto driven = scriptOf(*problem);
        if (!driven) {
            job.post([this, message = asSentence(shown(driven.error().message))] {
                setFollowsDocument(false);
                Q_EMIT failed(message);
            });
            return;
        }
        job.post([this, problem, arrivals = std::move(driven->arrivals),
                  run = std::make_shared<const BuddyRun>(std::move(driven->script), job.stop())] {
            const bool continues = m_problem && m_problem->document.name == problem->document.name;
            m_run = run;
            m_problem = problem;
            m_arrivals = arrivals;
            setIdle();
            Q_EMIT runChanged(continues ? Cue::Stay : Cue::Before, 0);
        });
    });
}

}  // namespace stowage::ui
