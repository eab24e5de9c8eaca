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
      m_recovery(bench, QFileInfo(bench.settings.fileName()).dir().filePath(u"recovery"_s)) {
    connect(&m_recovery, &Recovery::failed, this, &Saver::reported);
}

QString Saver::nameOf(Work work) const {
    return work == Work::Document ? m_bench.session.name() : m_bench.buddy.name();
}

void Saver::save(Work work, const std::function<void()>& then) {
    if (work == Work::Script ? m_bench.buddy.canSaveInPlace() : m_bench.session.canSaveInPlace()) {
        write(work, work == Work::Script ? m_bench.buddy.path() : m_bench.session.path(), then);
    } else {
        saveAs(work, then);
    }
}

void Saver::saveAs(Work work, const std::function<void()>& then) {
    const QString kind = work == Work::Script ? u"Buddy Script"_s : u"Document"_s;
    askPathToWrite(m_window, m_bench.settings, u"Save "_s + kind, nameOf(work), {{kind, u".json"_s}},
                   [=, this](const QString& path) { write(work, path, then); });
}

void Saver::write(Work work, const QString& path, const std::function<void()>& then) {
    if (const Status saved = work == Work::Script ? m_bench.buddy.save(path) : m_bench.session.save(path); !saved) {
        m_notices.showError(shown(saved.error().message));
        return;
    }
    Q_EMIT reported(u"Saved to %1"_s.arg(path));
    if (then) then();
}

void Saver::whenSafeToLeave(Work work, const std::function<void()>& then) {
    if (!(work == Work::Script ? m_bench.buddy.hasUnsavedWork() : m_bench.session.hasUnsavedWork())) {
        then();
        return;
    }
    auto* box = new QMessageBox(QMessageBox::Question, u"Unsaved Changes"_s, {},
                                QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, m_window);
    box->setTextFormat(Qt::PlainText);
    box->setText(u"Save the changes to “%1”?"_s.arg(nameOf(work)));
    box->setDefaultButton(QMessageBox::Save);
    box->setAttribute(Qt::WA_DeleteOnClose);
    const auto answered = [=, this](int answer) {
        if (answer == QMessageBox::Save) save(work, then);
        if (answer == QMessageBox::Discard) then();
    };
    connect(box, &QMessageBox::finished, this, answered, Qt::QueuedConnection);
    box->open();
}

void Saver::whenAllIsSafeToLeave(const std::function<void()>& then) {
    whenSafeToLeave(Work::Document, [this, then] { whenSafeToLeave(Work::Script, then); });
}

void Saver::offerLeftover() {
    const auto leftover = m_recovery.findLeftover();
    if (!leftover) return;
    const auto restore = [this, leftover] {
        whenSafeToLeave(leftover->label.isScript ? Work::Script : Work::Document, [this, leftover] {
            if (const Status restored = m_recovery.restore(*leftover); restored) {
                offerLeftover();
            } else {
                m_notices.showError(shown(restored.error().message));
            }
        });
    };
    const auto discard = [this, leftover] {
        Backup::discard(leftover->copy);
        offerLeftover();
    };
    m_notices.showOffer(u"Stowage ended with unsaved changes to “%1”."_s.arg(leftover->label.name),
                        {{u"Restore"_s, restore}, {u"Discard"_s, discard}});
}

}  // namespace stowage::ui
