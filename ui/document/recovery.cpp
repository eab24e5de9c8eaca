#include "ui/document/recovery.h"

#include "core/io/export.h"
#include "ui/look/strings.h"

#include <QSettings>
#include <QUuid>

namespace stowage::ui {
namespace {

constexpr auto nameKey = "name"_L1;
constexpr auto pathKey = "path"_L1;
constexpr auto ownedKey = "isDocument"_L1;

QString lockOf(const QString& copy) {
    return copy + u".lock"_s;
}

QString noteOf(const QString& copy) {
    return copy + u".ini"_s;
}

}  // namespace

Recovery::Recovery(Session& session, const QString& folder)
    : m_session(session),
      m_folder(folder),
      m_copy(m_folder.filePath(QUuid::createUuid().toString(QUuid::Id128) + u".json"_s)),
      m_lock(lockOf(m_copy)) {
    m_delay.setSingleShot(true);
    connect(&m_delay, &QTimer::timeout, this, &Recovery::write);
    connect(&session, &Session::changed, this, &Recovery::schedule);
    connect(&session, &Session::opened, this, &Recovery::write);
    connect(&session, &Session::saved, this, &Recovery::forget);
}

void Recovery::schedule() {
    // A large document takes a core for a second or so, and is copied less often.
    if (!m_delay.isActive()) m_delay.start(500 + static_cast<int>(m_session.document().tensors.size() / 100));
}

void Recovery::write() {
    if (!m_session.hasUnsavedWork()) {
        forget();
        return;
    }
    m_folder.mkpath(u"."_s);
    if (!m_lock.isLocked()) m_lock.tryLock();
    QSettings note(noteOf(m_copy), QSettings::IniFormat);
    note.setValue(nameKey, shown(m_session.document().name));
    note.setValue(pathKey, m_session.path().isEmpty() ? QString() : QFileInfo(m_session.path()).absoluteFilePath());
    note.setValue(ownedKey, m_session.canSaveInPlace());
    m_jobs.cancel();
    m_jobs.start([this, document = m_session.document()](const Job& job) {
        const std::scoped_lock writing(m_writing);
        if (job.stop().stop_requested()) return;
        if (const Status saved = saveDocument(document, m_copy.toStdString()); !saved)
            job.post(
                [=, this] { Q_EMIT failed(shown("Unsaved work could not be backed up: {}", saved.error().message)); });
    });
}

void Recovery::forget() {
    m_delay.stop();
    m_jobs.cancel();
    const std::scoped_lock writing(m_writing);
    discard(m_copy);
}

std::optional<Recovery::Leftover> Recovery::findLeftover() const {
    for (const QFileInfo& file : m_folder.entryInfoList({u"*.json"_s}, QDir::Files, QDir::Time)) {
        QLockFile lock(lockOf(file.filePath()));
        lock.setStaleLockTime(0);  // Only the death of its owner frees it, never its age.
        if (!lock.tryLock()) continue;
        const QSettings note(noteOf(file.filePath()), QSettings::IniFormat);
        return Leftover{file.filePath(), note.value(nameKey).toString(), note.value(pathKey).toString(),
                        note.value(ownedKey).toBool()};
    }
    return std::nullopt;
}

Status Recovery::restore(const Leftover& leftover) {
    return loadFile(leftover.copy, {}).map([&](LoadedFile file) {
        file.path = leftover.originalPath;
        file.isDocument = leftover.wasDocument;
        file.recovered = true;
        // It becomes this run's copy at once, so there is no moment without one.
        forget();
        m_lock.tryLock();
        QFile::rename(leftover.copy, m_copy);
        discard(leftover.copy);
        m_session.open(file);
    });
}

void Recovery::discard(const QString& copy) {
    QFile::remove(copy);
    QFile::remove(noteOf(copy));
}

}  // namespace stowage::ui
