#include "ui/document/session.h"

#include "core/io/atomic_file.h"
#include "core/io/export.h"
#include "core/lower/edit_validation.h"
#include "core/lower/option_change.h"
#include "ui/document/background_free.h"
#include "ui/look/strings.h"

#include <QFileInfo>

#include <algorithm>

namespace stowage::ui {
namespace {

bool inSameOrder(const Document& one, const Document& other) {
    if (one.ops == other.ops) return true;
    return std::ranges::all_of(one.ops.ids(), [&](OpId id) {
        return indexOf(id) < other.ops.size() && one.ops[id].name == other.ops[id].name;
    });
}

// A document that would not open again must not replace a file or a backup that does.
Status saveIfItOpens(const Document& document, const std::string& path) {
    return buildProblem(document).and_then([&](const Problem&) { return saveDocument(document, path); });
}

}  // namespace

// Applying an edit yields its inverse, so undo and redo are the same exchange. The edit is applied before the push.
class Session::Command final : public QUndoCommand {
public:
    Command(Session& session, const QString& title, Edit undo)
        : QUndoCommand(title), m_session(session), m_other(std::move(undo)) {}

    void undo() override {
        m_session.dropPreview();
        Document document = m_session.m_document;
        m_other = applyEdit(document, std::move(m_other));
        m_session.setDocument(std::move(document));
    }

    void redo() override {
        if (std::exchange(m_pushed, true)) undo();
    }

private:
    Session& m_session;
    Edit m_other;
    bool m_pushed = false;
};

QString Session::name() const {
    return canSaveInPlace() ? QFileInfo(path()).completeBaseName() : uiText(m_document.name);
}

bool Session::hasUnsavedWork() const {
    if (!m_saved) return m_document != Document{};  // It was restored from a backup, or nothing was opened yet.
    if (canSaveInPlace()) return *m_saved != m_document;
    return differsFromImport(m_document);
}

bool Session::losesWorkTo(const LoadedFile& file) const {
    const bool opensMore = !file.others.paths().empty() || file.overrides.part();
    if (!m_saved || canSaveInPlace() || file.path != path() || !opensMore) return hasUnsavedWork();
    Document rest = m_document;
    if (file.overrides.capacity == rest.options.capacity) rest.options.capacity = m_saved->options.capacity;
    if (file.overrides.reserve == rest.options.reserve) rest.options.reserve = m_saved->options.reserve;
    return differsFromImport(rest);
}

bool Session::differsFromImport(Document whole) const {
    whole.options.pool = m_saved->options.pool;
    whole.options.steps = m_saved->options.steps;
    whole.options.checkpoint = m_saved->options.checkpoint;
    if (whole.options.target != m_saved->options.target) {
        Options options = whole.options;
        options.target = m_saved->options.target;
        if (auto change = changeOptions(whole, options)) applyEdit(whole, std::move(change->edit));
    }
    return !equalButForPlanner(*m_saved, whole);
}

EditSession::Snapshot Session::snapshot() const {
    return {uiText(m_document.name), std::bind_front(saveIfItOpens, committedDocument())};
}

void Session::openBlank() {
    open({.content = std::make_shared<const Problem>(*buildProblem({.name = "untitled"}))});
}

void Session::open(const LoadedFile& file) {
    Q_EMIT aboutToOpen();
    freeInBackground(std::make_shared<std::array<Document, 3>>(
        std::array{std::move(m_document), std::move(m_opened), std::move(m_saved).value_or(Document())}));
    m_document = m_opened = std::get<ProblemPtr>(file.content)->document;
    m_saved = file.recovered ? std::nullopt : std::optional(m_document);
    m_beforePreview.reset();
    const QFileInfo info(file.path);
    const bool isJsonFile = info.isNativePath() && info.isFile() && file.path.endsWith(u".json"_s, Qt::CaseInsensitive);
    setOpenedFile(file, file.mayOverwrite && isJsonFile);
    m_importedPath = canSaveInPlace() ? QString() : file.path;
    history().clear();
    Q_EMIT opened(file);
}

Result<EditSession::PendingSave> Session::beginSave(const QString& path) {
    dropPreview();
    const std::string target = path.toStdString();
    if (isSameFile(target, m_importedPath.toStdString()))
        return fail("{}: this is the file that was imported, and it is never overwritten; choose another name", target);
    const auto markSaved = [this, path, written = m_document] {
        freeInBackground(std::make_shared<std::optional<Document>>(std::exchange(m_saved, written)));
        setSavedFile(path);
        Q_EMIT saved();
    };
    return PendingSave{std::bind_front(saveIfItOpens, m_document, target), markSaved};
}

void Session::discardEdits() {
    if (!m_saved) {
        openBlank();
        return;
    }
    m_beforePreview.reset();
    history().clear();
    if (m_document == *m_saved) return;
    m_document = *m_saved;
    Q_EMIT renumbered();
    Q_EMIT changed();
}

Status Session::perform(const QString& title, Edit edit) {
    dropPreview();
    return preview(std::move(edit)).map([&] { keepPreview(title); });
}

void Session::choosePlanner(std::string_view id) {
    Options options = committedDocument().options;
    options.planner = id;
    std::ignore = perform(u"Switch Planner"_s, {.options = std::move(options)});
}

Status Session::chooseSteps(std::optional<Lifetime> steps) {
    Options options = committedDocument().options;
    options.steps = steps;
    return perform(u"Choose Steps"_s, {.options = std::move(options)});
}

Status Session::preview(Edit edit) {
    Document document = committedDocument();
    Edit undo = applyEdit(document, withRecordedExtents(document, std::move(edit)));
    if (Status valid = validateAfterEdit(document, undo); !valid) return valid;
    if (!m_beforePreview) m_beforePreview = m_document;
    m_undoOfPreview = std::move(undo);
    setDocument(std::move(document));
    return {};
}

void Session::keepPreview(const QString& title) {
    const auto before = std::exchange(m_beforePreview, std::nullopt);
    if (before && *before != m_document) history().push(new Command(*this, title, std::move(m_undoOfPreview)));
}

void Session::dropPreview() {
    if (auto before = std::exchange(m_beforePreview, std::nullopt)) setDocument(std::move(*before));
}

void Session::discardLastEdit() {
    if (isPreviewing()) {
        dropPreview();
        return;
    }
    history().undo();
    auto* nothing = new Command(*this, {}, {});  // Pushing it clears what could be redone, and it is not kept.
    nothing->setObsolete(true);
    history().push(nothing);
}

void Session::setDocument(Document document) {
    if (document == m_document) return;
    // Ids keep their meaning if tensors were only added at the end.
    const std::size_t common = std::min(document.tensors.size(), m_document.tensors.size());
    const auto last = static_cast<TensorId>(common - 1);
    const bool grew = document.tensors.size() > common;
    const bool inserted = grew && common > 0 && document.tensors[last].name != m_document.tensors[last].name;
    const bool idsMoved = inserted || m_document.tensors.size() > common;
    const bool moved = !idsMoved && !inSameOrder(document, m_document);
    m_document = std::move(document);
    if (idsMoved) Q_EMIT renumbered();
    if (moved) Q_EMIT opsMoved();
    Q_EMIT changed();
}

}  // namespace stowage::ui
