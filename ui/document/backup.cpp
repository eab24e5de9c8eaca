#include "ui/document/backup.h"

#include "ui/look/strings.h"

#include <QSettings>
#include <QUuid>

namespace stowage::ui {
namespace {

constexpr auto nameKey = "name"_L1;
constexpr auto pathKey = "path"_L1;
constexpr auto ownedKey = "isDocument"_L1;
constexpr auto scriptKey = "isScript"_L1;

QString lockOf(const QString& copy) {
    return copy + u".lock"_s;
}

QString labelFileOf(const QString& copy) {
    return copy + u".ini"_s;
}

void writeLabel(const QString& copy, const Backup::Label& label) {
    QSettings file(labelFileOf(copy), QSettings::IniFormat);
    file.setValue(nameKey, label.name);
    file.setValue(pathKey, label.originalPath.isEmpty() ? QString() : QFileInfo(label.originalPath).absoluteFilePath());
    file.setValue(ownedKey, label.wasDocument);
    file.setValue(scriptKey, label.isScript);
}

Backup::Label readLabel(const QString& copy) {
    const QSettings file(labelFileOf(copy), QSettings::IniFormat);
    return {file.value(nameKey).toString(), file.value(pathKey).toString(), file.value(ownedKey).toBool(),
            file.value(scriptKey).toBool()};
}

}  // namespace

Backup::Backup(const QDir& folder, std::function<std::optional<Work>()> unsavedWork)
    : m_unsavedWork(std::move(unsavedWork)),
      m_folder(folder),
      m_copy(folder.filePath(QUuid::createUuid().toString(QUuid::Id128) + u".json"_s)),
      m_lock(lockOf(m_copy)) {
    m_delay.setSingleShot(true);
    connect(&m_delay, &QTimer::timeout, this, &Backup::update);
}

void Backup::updateSoon(std::size_t records) {
    if (!m_delay.isActive()) m_delay.start(500 + static_cast<int>(records / 100));
}

void Backup::update() {
    std::optional<Work> work = m_unsavedWork();
    if (!work) {
        forget();
        return;
    }
    m_folder.mkpath(u"."_s);
    if (!m_lock.isLocked()) m_lock.tryLock();
    writeLabel(m_copy, work->label);
    m_jobs.cancel();
    m_jobs.start([this, save = std::move(work->save)](const Job& job) {
        const std::scoped_lock writing(m_writing);
        if (job.stop().stop_requested()) return;
        if (const Status saved = save(m_copy.toStdString()); !saved)
            job.post(
                [=, this] { Q_EMIT failed(shown("Unsaved work could not be backed up: {}", saved.error().message)); });
    });
}

void Backup::forget() {
    m_delay.stop();
    m_jobs.cancel();
    const std::scoped_lock writing(m_writing);
    discard(m_copy);
}

void Backup::adopt(const Leftover& leftover) {
    forget();
    if (!m_lock.isLocked()) m_lock.tryLock();
    writeLabel(m_copy, leftover.label);
    QFile::rename(leftover.copy, m_copy);
    discard(leftover.copy);
}

std::optional<Backup::Leftover> Backup::findLeftover(const QDir& folder) {
    for (const QFileInfo& file : folder.entryInfoList({u"*.json"_s}, QDir::Files, QDir::Time)) {
        QLockFile lock(lockOf(file.filePath()));
        lock.setStaleLockTime(0);  // Only the death of its owner frees it, never its age.
        if (lock.tryLock()) return Leftover{file.filePath(), readLabel(file.filePath())};
    }
    return std::nullopt;
}

void Backup::discard(const QString& copy) {
    QFile::remove(copy);
    QFile::remove(labelFileOf(copy));
}

}  // namespace stowage::ui
