#include "ui/document/backup.h"

#include "ui/look/strings.h"

#include <QSettings>
#include <QUuid>

namespace stowage::ui {
namespace {

constexpr auto nameKey = "name"_L1;
constexpr auto pathKey = "path"_L1;
constexpr auto mayOverwriteKey = "isDocument"_L1;

QString lockOf(const QString& copy) {
    return copy + u".lock"_s;
}

QString labelFileOf(const QString& copy) {
    return copy + u".ini"_s;
}

}  // namespace

std::optional<AbandonedBackup> findAbandonedBackup(const QDir& folder) {
    for (const QFileInfo& file : folder.entryInfoList({u"*.json"_s}, QDir::Files, QDir::Time)) {
        QLockFile lock(lockOf(file.filePath()));
        lock.setStaleLockTime(0);  // Only the death of its owner frees the lock, never its age.
        if (!lock.tryLock()) continue;
        const QSettings label(labelFileOf(file.filePath()), QSettings::IniFormat);
        return AbandonedBackup{file.filePath(), label.value(nameKey).toString(), label.value(pathKey).toString(),
                               label.value(mayOverwriteKey).toBool()};
    }
    return std::nullopt;
}

void discardBackup(const QString& copy) {
    QFile::remove(copy);
    QFile::remove(labelFileOf(copy));
}

Backup::Backup(const QDir& folder, const EditSession& session)
    : m_session(session),
      m_folder(folder),
      m_copy(folder.filePath(QUuid::createUuid().toString(QUuid::Id128) + u".json"_s)),
      m_lock(lockOf(m_copy)) {
    connect(&session, &EditSession::opened, this, &Backup::update);
    connect(&session, &EditSession::saved, this, &Backup::discard);
    // The longer a copy takes, the less often it is made.
    connect(&session, &EditSession::changed, this, [this] {
        if (!m_delay.isActive()) m_delay.start(leastDelay + static_cast<int>(m_session.recordCount() / 100));
    });
}

void Backup::writeLabel(const QString& name, const QString& originalPath, bool mayOverwrite) {
    m_folder.mkpath(u"."_s);
    if (!m_lock.isLocked()) m_lock.tryLock();
    QSettings label(labelFileOf(m_copy), QSettings::IniFormat);
    label.setValue(nameKey, name);
    label.setValue(pathKey, originalPath.isEmpty() ? QString() : QFileInfo(originalPath).absoluteFilePath());
    label.setValue(mayOverwriteKey, mayOverwrite);
}

void Backup::update() {
    if (!m_session.hasUnsavedWork()) {
        discard();
        return;
    }
    EditSession::Snapshot snapshot = m_session.snapshot();
    writeLabel(snapshot.name, m_session.path(), m_session.canSaveInPlace());
    m_jobs.cancel();
    m_jobs.start([this, write = std::move(snapshot.write)](const Job& job) {
        const std::scoped_lock writing(m_writing);
        if (job.stop().stop_requested()) return;
        if (const Status saved = write(m_copy.toStdString()); !saved)
            job.post(
                [=, this] { Q_EMIT failed(uiText("Unsaved work could not be backed up: {}", saved.error().message)); });
    });
}

void Backup::discard() {
    m_delay.stop();
    m_jobs.cancel();
    const std::scoped_lock writing(m_writing);
    discardBackup(m_copy);
}

void Backup::adopt(const AbandonedBackup& abandoned) {
    discard();
    writeLabel(abandoned.name, abandoned.originalPath, abandoned.mayOverwrite);
    QFile::rename(abandoned.copy, m_copy);
    discardBackup(abandoned.copy);
}

}  // namespace stowage::ui
