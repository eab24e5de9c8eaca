#include "ui/document/session.h"

#include "core/io/atomic_file.h"
#include "core/io/export.h"
#include "core/lower/edit_validation.h"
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

}  // namespace

// Applying an edit yields its inverse, so undo and redo are the same exchange. It is pushed when already applied.
class Session::Command final : public QUndoCommand {
public:
    Command(Session& session, const QString& title, Edit undo)
        : QUndoCommand(title), m_session(session), m_other(std::move(undo)) {}

    void undo() override {
        m_session.dropPreview();
        Document document = m_session.m_document;
        m_other = applyEdit(document, std::move(m_other));
        m_session.become(std::move(document));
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
    return m_ownsPath ? QFileInfo(m_path).completeBaseName() : shown(m_document.name);
}

bool Session::hasUnsavedWork() const {
    if (!m_saved) return !m_document.tensors.empty();
    if (m_ownsPath) return *m_saved != m_document;
    Document whole = m_document;
    whole.options.pool = m_saved->options.pool;
    whole.options.steps = m_saved->options.steps;
    return !equalButForPlanner(*m_saved, whole);
}

void Session::open(const LoadedFile& file) {
    m_document = m_opened = file.problem->document;
    m_saved = file.recovered ? std::nullopt : std::optional(m_document);
    m_beforePreview.reset();
    m_path = file.path;
    m_ownsPath = file.isDocument && QFileInfo(file.path).isNativePath() && QFileInfo(file.path).isFile() &&
                 file.path.endsWith(u".json"_s, Qt::CaseInsensitive);
    m_importedPath = m_ownsPath ? QString() : file.path;
    m_history.clear();
    Q_EMIT opened(file);
}

Status Session::save(const QString& path) {
    dropPreview();
    const std::string target = path.toStdString();
    if (isSameFile(target, m_importedPath.toStdString()))
        return fail("{}: this is the file that was imported, and it is never overwritten; choose another name", target);
    // What is saved must open again.
    return buildProblem(m_document).and_then([&](const Problem&) { return saveDocument(m_document, target); }).map([&] {
        m_saved = m_document;
        m_path = path;
        m_ownsPath = true;
        Q_EMIT saved();
    });
}

Status Session::perform(const QString& title, Edit edit) {
    dropPreview();
    return preview(std::move(edit)).map([&] { keepPreview(title); });
}

void Session::choosePlanner(std::string_view id) {
    Options options = settledDocument().options;
    options.planner = id;
    std::ignore = perform(u"Switch Planner"_s, {.options = std::move(options)});
}

Status Session::chooseSteps(std::optional<Lifetime> steps) {
    Options options = settledDocument().options;
    options.steps = steps;
    return perform(u"Choose Steps"_s, {.options = std::move(options)});
}

Status Session::preview(Edit edit) {
    Document document = settledDocument();
    Edit undo = applyEdit(document, withRecordedExtents(document, std::move(edit)));
    if (Status valid = validateAfterEdit(document, undo); !valid) return valid;
    if (!m_beforePreview) m_beforePreview = m_document;
    m_undoOfPreview = std::move(undo);
    become(std::move(document));
    return {};
}

void Session::keepPreview(const QString& title) {
    const auto before = std::exchange(m_beforePreview, std::nullopt);
    if (before && *before != m_document) m_history.push(new Command(*this, title, std::move(m_undoOfPreview)));
}

void Session::dropPreview() {
    if (auto before = std::exchange(m_beforePreview, std::nullopt)) become(std::move(*before));
}

void Session::retract() {
    if (isPreviewing()) {
        dropPreview();
        return;
    }
    m_history.undo();
    auto* nothing = new Command(*this, {}, {});  // Pushing it clears what could be redone, and it is not kept.
    nothing->setObsolete(true);
    m_history.push(nothing);
}

void Session::become(Document document) {
    if (document == m_document) return;
    // Ids keep their meaning if tensors were only added at the end.
    const std::size_t common = std::min(document.tensors.size(), m_document.tensors.size());
    const auto last = static_cast<TensorId>(common - 1);
    const bool idsMoved = document.tensors.size() < m_document.tensors.size() ||
                          (document.tensors.size() > common && common > 0 &&
                           document.tensors[last].name != m_document.tensors[last].name);
    const bool moved = !inSameOrder(document, m_document);
    m_document = std::move(document);
    if (idsMoved) Q_EMIT renumbered();
    if (moved) Q_EMIT opsMoved();
    Q_EMIT changed();
}

}  // namespace stowage::ui
