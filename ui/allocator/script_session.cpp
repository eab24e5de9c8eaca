#include "ui/allocator/script_session.h"

#include "core/io/atomic_file.h"
#include "core/io/export.h"
#include "ui/look/strings.h"

#include <QFileInfo>

namespace stowage::ui {

class ScriptSession::Command final : public QUndoCommand {
public:
    Command(ScriptSession& session, const QString& title, Splice splice, Seek seek)
        : QUndoCommand(title), m_session(session), m_other(std::move(splice)), m_seek(seek) {}

    void undo() override { redo(); }
    void redo() override {
        m_other = apply(m_session.m_script, std::move(m_other));
        m_session.m_runJob.rerun(std::exchange(m_seek, Seek::KeepPlace), m_other.first);
    }

private:
    ScriptSession& m_session;
    Splice m_other;
    Seek m_seek;
};

ScriptSession::ScriptSession(Session& document, const PlanJob& planJob)
    : m_document(document), m_runJob(m_script, planJob) {
    connect(&history(), &QUndoStack::indexChanged, this, &EditSession::changed);
}

// The undo stack signals as it is destroyed, when this object can no longer answer questions.
ScriptSession::~ScriptSession() {
    history().disconnect(this);
}

QString ScriptSession::name() const {
    return path().isEmpty() ? fileKind().toLower() : QFileInfo(path()).baseName();
}

void ScriptSession::open(const LoadedFile& file) {
    const auto& [script, blankProblem] = std::get<LoadedScript>(file.content);
    const bool hasDocument = !m_document.document().name.empty() || m_document.hasUnsavedWork();
    if (blankProblem && !hasDocument) m_document.open({.content = blankProblem});
    Q_EMIT aboutToOpen();
    m_script = script;
    m_saved = file.recovered ? Script{script.config, {}, script.beside} : script;
    setOpenedFile(file, QFileInfo(file.path).isNativePath() && file.path.endsWith(u".json"_s, Qt::CaseInsensitive));
    history().clear();
    if (file.recovered) history().resetClean();
    m_runJob.rerun(Seek::BeforeRequest, 0);
    Q_EMIT opened(file);
}

Result<EditSession::PendingSave> ScriptSession::beginSave(const QString& path) {
    if (isSameFile(path.toStdString(), m_document.path().toStdString()))
        return fail("{}: this is the document that is open; choose another name", path.toStdString());
    const auto markSaved = [this, path, written = m_script] {
        m_saved = written;
        setSavedFile(path);
        m_script == written ? history().setClean() : history().resetClean();
        Q_EMIT saved();
    };
    return PendingSave{std::bind_front(saveScript, m_script, path.toStdString()), markSaved};
}

void ScriptSession::discardEdits() {
    m_script = m_saved;
    history().clear();
    m_runJob.rerun(Seek::BeforeRequest, 0);
}

EditSession::Snapshot ScriptSession::snapshot() const {
    return {name(), std::bind_front(saveScript, m_script)};
}

ScriptSession::Splice ScriptSession::apply(Script& script, Splice splice) {
    const auto first = script.requests.begin() + static_cast<std::ptrdiff_t>(splice.first);
    const auto last = first + static_cast<std::ptrdiff_t>(splice.count);
    Splice undo{splice.first, splice.requests.size(), {first, last}, Script{script.config, {}, script.beside}};
    if (splice.setup) {
        script.config = splice.setup->config;
        script.beside = splice.setup->beside;
    }
    const auto gap = script.requests.erase(first, last);
    script.requests.insert(gap, splice.requests.begin(), splice.requests.end());
    return undo;
}

Status ScriptSession::checkEditable() const {
    if (m_runJob.followsDocument())
        return fail("these requests come from the document; edit its tensors, or switch that off");
    if (m_runJob.isBusy()) return fail("the space is still catching up with the last change");
    return {};
}

Status ScriptSession::perform(const QString& title, Splice splice, Seek seek) {
    return checkEditable().map([&] { history().push(new Command(*this, title, std::move(splice), seek)); });
}

AllocatorConfig ScriptSession::withMemoryOf(const AllocatorConfig& model, const AllocatorConfig& other) const {
    AllocatorConfig config = m_runJob.followsDocument() ? model : switchedTo(*other.type, model);
    config.type = other.type;
    config.conf = other.conf;
    config.allowGrowth = other.allowGrowth;
    return config;
}

Status ScriptSession::configure(const QString& title, Script setup) {
    if (!m_runJob.followsDocument())
        return validate(setup.config).and_then([&] {
            return perform(title, {.setup = std::move(setup)}, Seek::KeepPlace);
        });
    // A capacity that is left open will be found, so any other stands in for it here.
    const AllocatorConfig complete =
        setup.config.capacity ? setup.config : switchedTo(*setup.config.type, setup.config);
    return validate(complete).map([&] { m_runJob.followDocumentWith(std::move(setup), Seek::KeepPlace); });
}

Status ScriptSession::changeConfig(const std::function<void(AllocatorConfig&)>& change) {
    const Script& before = m_runJob.setup();
    Script setup{before.config, {}, before.beside};
    change(setup.config);
    if (setup.config == before.config) return {};
    const bool changesMemory =
        capacityOf(setup.config) != capacityOf(before.config) || setup.config.holes != before.config.holes;
    if (changesMemory && (m_runJob.followsDocument() || validate(setup.config))) {
        for (AllocatorConfig& other : setup.beside) other = withMemoryOf(setup.config, other);
    }
    return configure(u"Change the Space"_s, std::move(setup));
}

Status ScriptSession::chooseAllocator(const AllocatorType& type) {
    const Script& before = m_runJob.setup();
    if (&type == before.config.type) return {};
    AllocatorConfig chosen = before.config;
    chosen.type = &type;
    Script setup{withMemoryOf(before.config, chosen), {}, before.beside};
    // If the new allocator stood beside the old one, the two change places.
    const auto same = std::ranges::find(setup.beside, titleOf(setup.config), titleOf);
    if (same != setup.beside.end()) setup.config = std::exchange(*same, before.config);
    return configure(u"Change the Allocator"_s, std::move(setup));
}

Status ScriptSession::toggleBeside(const AllocatorConfig& wanted) {
    Script setup{m_runJob.setup().config, {}, m_runJob.setup().beside};
    const auto isWanted = [&](const AllocatorConfig& config) { return titleOf(config) == titleOf(wanted); };
    if (std::erase_if(setup.beside, isWanted) == 0) {
        if (setup.beside.size() >= Script::mostBeside) return fail("at most four allocators can run side by side");
        setup.beside.push_back(withMemoryOf(setup.config, wanted));
    }
    return configure(u"Compare Allocators"_s, std::move(setup));
}

// What is typed must make sense where it stands. Mistakes that an edit causes further on are only marked.
Status ScriptSession::performTyped(const QString& title, std::size_t first, std::size_t count, const QString& text) {
    const auto requests = checkEditable().and_then([&] { return parseExercise(text.toStdString(), m_script); });
    if (!requests) return fail(requests.error());
    const Splice splice{first, count, *requests};
    if (m_script.requests.size() + requests->size() <= shortScript) {
        Script trial{m_script.config, m_script.requests};
        apply(trial, splice);
        const auto run = runScript(trial);
        const auto mistake = run->mistakes().lower_bound(first);
        if (mistake != run->mistakes().end() && mistake->first < first + requests->size())
            return fail("{}: {}", describe(trial.requests[mistake->first]), mistake->second);
    }
    return perform(title, splice, requests->size() == 1 && count == 0 ? Seek::PlayRequest : Seek::BeforeRequest);
}

Status ScriptSession::append(const QString& exercise) {
    return performTyped(u"Add Request"_s, m_script.requests.size(), 0, exercise);
}

Status ScriptSession::rewrite(std::size_t request, const QString& text) {
    return performTyped(u"Edit Request"_s, request, 1, text);
}

Status ScriptSession::remove(std::size_t first, std::size_t count) {
    return perform(u"Delete Request"_s, {first, count}, Seek::BeforeRequest);
}

Status ScriptSession::move(std::size_t request, int direction) {
    if (Status editable = checkEditable(); !editable) return editable;
    if (request == (direction < 0 ? 0 : m_script.requests.size() - 1))
        return fail("it is {} already", direction < 0 ? "first" : "last");
    const std::size_t first = direction < 0 ? request - 1 : request;
    return perform(u"Move Request"_s, {first, 2, {m_script.requests[first + 1], m_script.requests[first]}},
                   Seek::KeepPlace);
}

Status ScriptSession::freeAfter(std::size_t request, std::size_t allocation) {
    if (Status editable = checkEditable(); !editable) return editable;
    const auto& outcomes = m_runJob.run()->outcomes();
    std::size_t later = allocation + 1;
    while (later < outcomes.size() && outcomes[later].allocation != allocation) ++later;
    if (later <= request) return fail("it is being freed already");
    Splice splice{.first = request + 1, .requests = {{.name = m_script.requests[allocation].name}}};
    if (later < outcomes.size()) {
        splice.count = later - request;
        for (std::size_t between = request + 1; between < later; ++between)
            splice.requests.push_back(m_script.requests[between]);
    }
    return perform(u"Free"_s, std::move(splice), Seek::PlayRequest);
}

}  // namespace stowage::ui
