#pragma once

#include "ui/document/backup.h"
#include "ui/document/workbench.h"

namespace stowage::ui {

class NoticeBar;

// Sees that no session's work is lost. It saves, asks before work is given up, and offers work back after a crash.
class Saver : public QObject {
    Q_OBJECT

public:
    Saver(Workbench& bench, QWidget* window, NoticeBar& notices);

    // Each first takes what is being typed. It calls `then` only on success, and perhaps after a dialog.
    void save(EditSession& session, const std::function<void()>& then = {});
    void saveAs(EditSession& session, const std::function<void()>& then = {});

    // Calls `then`, which must replace the session's content, once the user has saved or given up any unsaved work.
    void afterSavePrompt(EditSession& session, const std::function<void()>& then, const LoadedFile& next = {});
    // Asks about every session. Unless the user cancels, it discards what was given up and calls `then`.
    void afterAllSavePrompts(const std::function<void()>& then);

    void offerRecovery();
    void discardBackups();

signals:
    void reported(const QString& message);

private:
    bool takeTypingToSave();
    void writeUnlessChanged(EditSession& session, const QString& path, const std::function<void()>& then);
    void write(EditSession& session, const QString& path, const std::function<void()>& then);
    void reload(EditSession& session);
    void showFailure(const QString& message);
    void recover(const AbandonedBackup& abandoned);

    Workbench& m_bench;
    QWidget* m_window;
    NoticeBar& m_notices;
    QString m_failure;
    QDir m_backupFolder;
    std::map<const EditSession*, Backup> m_backups;
};

}  // namespace stowage::ui
