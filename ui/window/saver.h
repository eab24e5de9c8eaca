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

    // Each calls `then` only on success, and perhaps after a dialog.
    void save(EditSession& session, const std::function<void()>& then = {});
    void saveAs(EditSession& session, const std::function<void()>& then = {});

    // Each calls `then` once the user has saved or discarded any unsaved work.
    void afterSavePrompt(EditSession& session, const std::function<void()>& then);
    void afterAllSavePrompts(const std::function<void()>& then);

    void offerRecovery();
    void discardBackups();

signals:
    void reported(const QString& message);

private:
    void write(EditSession& session, const QString& path, const std::function<void()>& then);
    void recover(const AbandonedBackup& abandoned);

    Workbench& m_bench;
    QWidget* m_window;
    NoticeBar& m_notices;
    QDir m_backupFolder;
    std::map<const EditSession*, Backup> m_backups;
};

}  // namespace stowage::ui
