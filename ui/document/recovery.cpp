#include "ui/document/recovery.h"

#include "core/io/export.h"
#include "ui/look/strings.h"

namespace stowage::ui {
namespace {

std::optional<Backup::Work> unsavedWorkOf(const Session& session) {
    if (!session.hasUnsavedWork()) return std::nullopt;
    return Backup::Work{{shown(session.document().name), session.path(), session.canSaveInPlace()},
                        std::bind_front(saveDocument, session.document())};
}

std::optional<Backup::Work> unsavedWorkOf(const BuddySession& buddy) {
    if (!buddy.hasUnsavedWork()) return std::nullopt;
    return Backup::Work{{.name = buddy.name(), .originalPath = buddy.path(), .isScript = true},
                        std::bind_front(saveBuddyScript, buddy.script())};
}

}  // namespace

Recovery::Recovery(Workbench& bench, const QString& folder)
    : m_bench(bench),
      m_folder(folder),
      m_document(m_folder, [&bench] { return unsavedWorkOf(bench.session); }),
      m_script(m_folder, [&bench] { return unsavedWorkOf(bench.buddy); }) {
    connect(&bench.session, &Session::changed, this,
            [this] { m_document.updateSoon(m_bench.session.document().tensors.size()); });
    connect(&bench.session, &Session::opened, &m_document, &Backup::update);
    connect(&bench.session, &Session::saved, &m_document, &Backup::forget);
    connect(&bench.buddy.history(), &QUndoStack::indexChanged, this,
            [this] { m_script.updateSoon(m_bench.buddy.script().requests.size()); });
    connect(&bench.buddy, &BuddySession::opened, &m_script, &Backup::update);
    connect(&bench.buddy, &BuddySession::saved, &m_script, &Backup::forget);
    for (const Backup* backup : {&m_document, &m_script}) connect(backup, &Backup::failed, this, &Recovery::failed);
}

Status Recovery::restore(const Backup::Leftover& leftover) {
    return loadFile(leftover.copy, {}).map([&](LoadedFile file) {
        file.path = leftover.label.originalPath;
        file.isDocument = leftover.label.wasDocument;
        file.recovered = true;
        (file.script ? m_script : m_document).adopt(leftover);
        m_bench.open(file);
    });
}

void Recovery::forget() {
    m_document.forget();
    m_script.forget();
}

}  // namespace stowage::ui
