#include "ui/window/saver.h"

#include "ui/look/strings.h"
#include "ui/panels/notice_bar.h"
#include "ui/window/file_dialogs.h"

#include <QMessageBox>
#include <QSettings>

namespace stowage::ui {

Saver::Saver(Workbench& bench, QWidget* window, NoticeBar& notices)
    : QObject(window),
      m_bench(bench),
      m_window(window),
      m_notices(notices),
      m_recovery(bench.session, QFileInfo(bench.settings.fileName()).dir().filePath(u"recovery"_s)) {
    connect(&m_recovery, &Recovery::failed, this, &Saver::reported);
}

void Saver::save(const std::function<void()>& then) {
    if (m_bench.session.canSaveInPlace()) {
        write(m_bench.session.path(), then);
    } else {
        saveAs(then);
    }
}

void Saver::saveAs(const std::function<void()>& then) {
    askPathToWrite(m_window, m_bench.settings, u"Save Document"_s, shown(m_bench.session.document().name),
                   {{u"Stowage document"_s, u".json"_s}}, [=, this](const QString& path) { write(path, then); });
}

void Saver::write(const QString& path, const std::function<void()>& then) {
    if (const Status saved = m_bench.session.save(path); !saved) {
        m_notices.showError(shown(saved.error().message));
        return;
    }
    Q_EMIT reported(u"Saved to %1"_s.arg(path));
    if (then) then();
}

void Saver::whenSafeToLeave(const std::function<void()>& then) {
    if (!m_bench.session.hasUnsavedWork()) {
        then();
        return;
    }
    askAboutUnsaved(m_window, shown(m_bench.session.document().name), [this](const auto& next) { save(next); }, then);
}

void Saver::offerLeftover() {
    const auto leftover = m_recovery.findLeftover();
    if (!leftover) return;
    const auto restore = [this, leftover] {
        whenSafeToLeave([this, leftover] {
            if (const Status restored = m_recovery.restore(*leftover); !restored)
                m_notices.showError(shown(restored.error().message));
        });
    };
    const auto discard = [this, leftover] {
        Recovery::discard(leftover->copy);
        offerLeftover();
    };
    m_notices.showOffer(u"Stowage ended with unsaved changes to “%1”."_s.arg(leftover->name),
                        {{u"Restore"_s, restore}, {u"Discard"_s, discard}});
}

void askAboutUnsaved(QWidget* window, const QString& what,
                     const std::function<void(const std::function<void()>&)>& save, const std::function<void()>& then) {
    auto* box = new QMessageBox(QMessageBox::Question, u"Unsaved Changes"_s, {},
                                QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, window);
    box->setTextFormat(Qt::PlainText);
    box->setText(u"Save the changes to “%1”?"_s.arg(what));
    box->setDefaultButton(QMessageBox::Save);
    box->setAttribute(Qt::WA_DeleteOnClose);
    QObject::connect(
        box, &QMessageBox::finished, window,
        [=](int answer) {
            if (answer == QMessageBox::Save) save(then);
            if (answer == QMessageBox::Discard) then();
        },
        Qt::QueuedConnection);
    box->open();
}

}  // namespace stowage::ui
