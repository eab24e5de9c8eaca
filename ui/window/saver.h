#pragma once

#include "ui/document/backup.h"
#include "ui/document/task.h"
#include "ui/document/workbench.h"

namespace stowage::ui {

class NoticeBar;

// Sees that no session's work is lost. It saves, asks before work is given up, and offers work back after a crash.
class Saver : public QObject {
    Q_OBJECT

public:
    Saver(Workbench& bench, QWidget* window, NoticeBar& notices);

    // Each first takes what is being typed, and may show a dialog. The file is written in the background, unless there
    // is a `then`, which is called only on success. That may give up the content, so no edit may come in between.
    void save(EditSession& session, const std::function<void()>& then = {});
    void saveAs(EditSession& session, const std::function<void()>& then = {});

    // Calls `then`, which must replace the session's content, once the user has saved or given up any unsaved work.
    void afterSavePrompt(EditSession& session, const std::function<void()>& then, const LoadedFile& next = {});
    // Asks about every session. Unless the user cancels, it discards what was given up and calls `then`.
    void afterAllSavePrompts(const std::function<void()>& then);

    // Blocks until a save in progress has ended. Returns false if that save failed, which the user has then been told.
    bool finishSaving();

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
    QString m_failure;  // This is empty if the latest save succeeded.
    QDir m_backupFolder;
    std::map<const EditSession*, Backup> m_backups;
    Task m_writing;
};

}  // namespace stowage::ui
