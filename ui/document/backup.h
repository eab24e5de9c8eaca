#pragma once

#include "ui/document/edit_session.h"

#include <QDir>
#include <QLockFile>

namespace stowage::ui {

// A backup that an earlier run left behind, with what the copy itself cannot say.
struct AbandonedBackup {
    QString copy;
    std::shared_ptr<QLockFile> lock;  // While it is held, no other window restores or discards the copy.
    QString name;
    QString originalPath;
    std::optional<FileStamp> originalStamp;
    bool mayOverwrite = false;
};

// Locks and returns the newest backup of a run that did not end properly.
std::optional<AbandonedBackup> findAbandonedBackup(const QDir& folder);
void discardBackup(const QString& copy);

// Keeps a copy of a session's unsaved work. The copy is locked, so that two windows never offer each other's.
class Backup : public QObject {
    Q_OBJECT

public:
    Backup(const QDir& folder, const EditSession& session);

    void discard();

    // Discards this copy, and keeps the abandoned one up to date instead. That one is neither moved nor removed.
    void adopt(const AbandonedBackup& abandoned);

signals:
    void failed(const QString& message);

private:
    static constexpr int leastDelay = 500;

    void update();
    void writeLabel(const QString& name);

    const EditSession& m_session;
    QDir m_folder;
    QString m_copy;
    std::shared_ptr<QLockFile> m_lock;
    Delay m_delay{leastDelay, [this] { update(); }};
    std::stop_source m_discarded;  // This tells a write that is under way that its copy is no longer wanted.
    Jobs m_jobs{1, [this](const QString& message) { Q_EMIT failed(message); }};
};

}  // namespace stowage::ui
