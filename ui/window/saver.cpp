#include "ui/window/saver.h"

#include "core/io/atomic_file.h"
#include "ui/look/file_dialogs.h"
#include "ui/look/question.h"
#include "ui/look/strings.h"
#include "ui/look/value_edit.h"
#include "ui/panels/notice_bar.h"

#include <QFileInfo>
#include <QSettings>

#include <ranges>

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
        connect(session, &EditSession::aboutToOpen, this, &Saver::finishSaving);
    }
    bench.activities.push_back(&m_writing);
    connect(&m_writing, &Task::failed, this,
            [this](const QString& reason) { showFailure(u"Nothing was saved. "_s + reason); });
}

void Saver::showFailure(const QString& message) {
    Q_EMIT reported({});  // The status bar may still say that an earlier save succeeded.
    m_failure = message;
    m_notices.showError(message);
}

bool Saver::takeTypingToSave() {
    const Status taken = takeTyping(*m_window);
    if (!taken) showFailure(uiText("Nothing was saved, since {}.", taken.error().message));
    return taken.has_value();
}

void Saver::save(EditSession& session, const std::function<void()>& then) {
    finishSaving();
    if (!takeTypingToSave()) return;
    session.canSaveInPlace() ? writeUnlessChanged(session, session.path(), then) : saveAs(session, then);
}

void Saver::saveAs(EditSession& session, const std::function<void()>& then) {
    finishSaving();
    if (!takeTypingToSave()) return;
    const QString kind = session.fileKind();
    askPathToWrite(m_window, m_bench.settings, u"Save "_s + kind, session.name(), {{kind, u".json"_s}},
                   [this, &session, then](const QString& path) { writeUnlessChanged(session, path, then); });
}

void Saver::writeUnlessChanged(EditSession& session, const QString& path, const std::function<void()>& then) {
    const bool isOwnFile = session.canSaveInPlace() && isSameFile(path.toStdString(), session.path().toStdString());
    if (!isOwnFile || !session.fileHasChanged()) {
        write(session, path, then);
        return;
    }
    const QString text =
        u"Another program has changed “%1” since it was opened or saved here.\n\n"
        "Overwriting it loses that change. Reloading it loses your unsaved changes."_s.arg(QFileInfo(path).fileName());
    askQuestion(m_window, u"File Changed"_s, text,
                {{QMessageBox::Save, [this, &session, then] { saveAs(session, then); }, u"Save &Elsewhere…"_s},
                 {QMessageBox::Ignore, [this, &session, path, then] { write(session, path, then); }, u"&Overwrite"_s},
                 {QMessageBox::Reset, [this, &session] { reload(session); }, u"&Reload"_s}});
}

void Saver::write(EditSession& session, const QString& path, const std::function<void()>& then) {
    auto save = session.beginSave(path);
    if (!save) {
        showFailure(uiText(save.error().message));
        return;
    }
    Q_EMIT reported({});  // The status bar may still say that an earlier save succeeded.
    const QString description = u"Saving %1"_s.arg(QFileInfo(path).fileName());
    m_writing.start(description, [this, path, save = std::move(*save)](const Job& job) {
        job.post([this, path, markSaved = save.markSaved, written = save.write()] {
            if (!written) {
                showFailure(uiText(written.error().message));
                return;
            }
            markSaved();
            m_notices.withdraw(std::exchange(m_failure, {}));
            Q_EMIT reported(u"Saved to %1"_s.arg(path));
        });
    });
    if (then && finishSaving()) then();
}

bool Saver::finishSaving() {
    if (!m_writing.isBusy()) return true;
    m_writing.finish();
    return m_failure.isEmpty();
}

// If the file cannot be read, the unsaved work stays.
void Saver::reload(EditSession& session) {
    auto file = loadFile(session.path(), session.overrides(), session.otherFiles());
    if (file && !session.canOpen(*file))
        file =
            fail("{}: it is no longer a {}", session.path().toStdString(), session.fileKind().toLower().toStdString());
    if (!file) {
        showFailure(uiText(file.error().message));
        return;
    }
    session.open(*file);
}

void Saver::afterSavePrompt(EditSession& session, const std::function<void()>& then, const LoadedFile& next) {
    if (!finishSaving()) return;
    if (!takeTyping(*m_window)) dropTyping(*m_window);
    if (!session.losesWorkTo(next)) {
        then();
        return;
    }
    askQuestion(m_window, u"Unsaved Changes"_s, u"Save the changes to “%1”?"_s.arg(session.name()),
                {{QMessageBox::Save, [this, &session, then] { save(session, then); }}, {QMessageBox::Discard, then}});
}

void Saver::afterAllSavePrompts(const std::function<void()>& then) {
    std::function<void()> next = [this, then] {
        for (EditSession* session : m_bench.sessions) {
            if (session->hasUnsavedWork()) session->discardEdits();
        }
        discardBackups();
        then();
    };
    for (EditSession* session : std::views::reverse(m_bench.sessions))
        next = [this, session, next] { afterSavePrompt(*session, next); };
    next();
}

void Saver::offerRecovery() {
    m_notices.withdrawOffer(this);
    const auto abandoned = findAbandonedBackup(m_backupFolder);
    if (!abandoned) return;
    const auto restore = [this, abandoned] { recover(*abandoned); };
    const auto discard = [this, abandoned] {
        discardBackup(abandoned->copy);
        offerRecovery();
    };
    m_notices.showOffer(this, u"Stowage ended with unsaved changes to “%1”."_s.arg(abandoned->name),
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
    file->stamp = abandoned.originalStamp;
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
