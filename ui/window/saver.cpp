#include "ui/window/saver.h"

#include "ui/look/file_dialogs.h"
#include "ui/look/strings.h"
#include "ui/panels/notice_bar.h"

#include <QFileInfo>
#include <QMessageBox>
#include <QSettings>

namespace stowage::ui {

Saver::Saver(Workbench& bench, QWidget* window, NoticeBar& notices)
    : QObject(window),
      m_bench(bench),
      m_window(window),
      m_notices(notices),
      m_backupFolder(QFileInfo(bench.settings.fileName()).dir().filePath(u"recovery"_s)) {
    for (const EditSession* session : bench.sessions) {
        m_backups.try_emplace(session, m_backupFolder, *session);
        connect(&m_backups.at(session), &Backup::failed, this, &Saver::reported);
    }
}

void Saver::save(EditSession& session, const std::function<void()>& then) {
    session.canSaveInPlace() ? write(session, session.path(), then) : saveAs(session, then);
}

void Saver::saveAs(EditSession& session, const std::function<void()>& then) {
    const QString kind = session.fileKind();
    askPathToWrite(m_window, m_bench.settings, u"Save "_s + kind, session.name(), {{kind, u".json"_s}},
                   [this, &session, then](const QString& path) { write(session, path, then); });
}

void Saver::write(EditSession& session, const QString& path, const std::function<void()>& then) {
    if (const Status saved = session.save(path); !saved) {
        m_notices.showError(uiText(saved.error().message));
        return;
    }
    Q_EMIT reported(u"Saved to %1"_s.arg(path));
    if (then) then();
}

void Saver::afterSavePrompt(EditSession& session, const std::function<void()>& then) {
    if (!session.hasUnsavedWork()) {
        then();
        return;
    }
    auto* box = new QMessageBox(QMessageBox::Question, u"Unsaved Changes"_s, {},
                                QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, m_window);
    box->setTextFormat(Qt::PlainText);
    box->setText(u"Save the changes to “%1”?"_s.arg(session.name()));
    box->setDefaultButton(QMessageBox::Save);
    box->setAttribute(Qt::WA_DeleteOnClose);
    const auto answered = [this, &session, then](int answer) {
        if (answer == QMessageBox::Save) save(session, then);
        if (answer == QMessageBox::Discard) then();
    };
    connect(box, &QMessageBox::finished, this, answered, Qt::QueuedConnection);
    box->open();
}

void Saver::afterAllSavePrompts(const std::function<void()>& then) {
    std::function<void()> next = then;
    for (auto session = m_bench.sessions.rbegin(); session != m_bench.sessions.rend(); ++session)
        next = [this, &asked = **session, next] { afterSavePrompt(asked, next); };
    next();
}

void Saver::offerRecovery() {
    const auto abandoned = findAbandonedBackup(m_backupFolder);
    if (!abandoned) return;
    const auto restore = [this, abandoned] { recover(*abandoned); };
    const auto discard = [this, abandoned] {
        discardBackup(abandoned->copy);
        offerRecovery();
    };
    m_notices.showOffer(u"Stowage ended with unsaved changes to “%1”."_s.arg(abandoned->name),
                        {{u"Restore"_s, restore}, {u"Discard"_s, discard}});
}

void Saver::recover(const AbandonedBackup& abandoned) {
    auto file = loadFile(abandoned.copy, {});
    if (file && std::holds_alternative<Lesson>(file->content))
        file = fail("{}: this is a lesson, not a backup", abandoned.copy.toStdString());
    if (!file) {
        m_notices.showError(uiText(file.error().message));
        return;
    }
    file->path = abandoned.originalPath;
    file->mayOverwrite = abandoned.mayOverwrite;
    file->recovered = true;
    EditSession& session = m_bench.sessionFor(*file);
    afterSavePrompt(session, [this, &session, abandoned, file] {
        m_backups.at(&session).adopt(abandoned);
        session.open(*file);
        offerRecovery();
    });
}

void Saver::discardBackups() {
    for (auto& [session, backup] : m_backups) backup.discard();
}

}  // namespace stowage::ui
