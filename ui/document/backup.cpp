#include "ui/document/backup.h"

#include "ui/look/strings.h"

#include <QSettings>
#include <QUuid>

namespace stowage::ui {
namespace {

constexpr auto nameKey = "name"_L1;
constexpr auto pathKey = "path"_L1;
constexpr auto mayOverwriteKey = "isDocument"_L1;
constexpr auto sizeKey = "size"_L1;
constexpr auto writeTimeKey = "writeTime"_L1;

std::shared_ptr<QLockFile> lockOf(const QString& copy) {
    auto lock = std::make_shared<QLockFile>(copy + u".lock"_s);
    lock->setStaleLockTime(0);  // Only the death of its owner frees the lock, never its age.
    return lock;
}

QString labelFileOf(const QString& copy) {
    return copy + u".ini"_s;
}

std::optional<FileStamp> stampIn(const QSettings& label) {
    if (!label.contains(sizeKey)) return std::nullopt;
    return FileStamp{label.value(sizeKey).toLongLong(), label.value(writeTimeKey).toLongLong()};
}

}  // namespace

std::optional<AbandonedBackup> findAbandonedBackup(const QDir& folder) {
    for (const QFileInfo& file : folder.entryInfoList({u"*.json"_s}, QDir::Files, QDir::Time)) {
        const auto lock = lockOf(file.filePath());
        if (!lock->tryLock()) continue;
        const QSettings label(labelFileOf(file.filePath()), QSettings::IniFormat);
        return AbandonedBackup{.copy = file.filePath(),
                               .lock = lock,
                               .name = label.value(nameKey).toString(),
                               .originalPath = label.value(pathKey).toString(),
                               .originalStamp = stampIn(label),
                               .mayOverwrite = label.value(mayOverwriteKey).toBool()};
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
    connect(&session, &EditSession::saved, this, &Backup::update);
    // The longer a copy takes, the less often it is made.
    connect(&session, &EditSession::changed, this, [this] {
        if (!m_delay.isActive()) m_delay.start(leastDelay + static_cast<int>(m_session.recordCount() / 100));
    });
}

void Backup::writeLabel(const QString& name) {
    m_folder.mkpath(u"."_s);
    if (!m_lock->isLocked()) m_lock->tryLock();
    const QString& path = m_session.path();
    QSettings label(labelFileOf(m_copy), QSettings::IniFormat);
    label.clear();
    label.setValue(nameKey, name);
    label.setValue(pathKey, path.isEmpty() ? QString() : QFileInfo(path).absoluteFilePath());
    label.setValue(mayOverwriteKey, m_session.canSaveInPlace());
    if (const auto& stamp = m_session.stamp()) {
        label.setValue(sizeKey, stamp->size);
        label.setValue(writeTimeKey, stamp->writeTime);
    }
}

void Backup::update() {
    if (!m_session.hasUnsavedWork()) {
        discard();
        return;
    }
    EditSession::Snapshot snapshot = m_session.snapshot();
    writeLabel(snapshot.name);
    m_jobs.cancel();
    m_jobs.start(
        [this, copy = m_copy, write = std::move(snapshot.write), discarded = m_discarded.get_token()](const Job& job) {
            const Status saved = write(copy.toStdString());
            if (discarded.stop_requested()) QFile::remove(copy);
            if (!saved)
                job.post([=, this] {
                    Q_EMIT failed(uiText("Unsaved work could not be backed up: {}", saved.error().message));
                });
        });
}

void Backup::discard() {
    m_delay.stop();
    m_jobs.cancel();
    std::exchange(m_discarded, {}).request_stop();
    discardBackup(m_copy);
}

void Backup::adopt(const AbandonedBackup& abandoned) {
    discard();
    m_copy = abandoned.copy;
    m_lock = abandoned.lock;
}

}  // namespace stowage::ui
