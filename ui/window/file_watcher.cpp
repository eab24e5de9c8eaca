#include "ui/window/file_watcher.h"

#include "ui/look/strings.h"
#include "ui/panels/notice_bar.h"

#include <QFileInfo>

namespace stowage::ui {

// It polls, since QFileSystemWatcher loses a file that is replaced, and misses writes from other machines.
FileWatcher::FileWatcher(const EditSession& session, Loader& loader, NoticeBar& notices)
    : QObject(&notices), m_session(session), m_loader(loader), m_notices(notices) {
    connect(&session, &EditSession::opened, this, &FileWatcher::reset);
    connect(&session, &EditSession::saved, this, &FileWatcher::reset);
    m_timer.callOnTimeout(this, &FileWatcher::check);
    m_timer.start(std::chrono::seconds(1));
}

void FileWatcher::check() {
    if (!m_session.fileHasChanged()) return;
    const auto now = stampOf(m_session.path());
    if (std::exchange(m_offered, now) == now) return;
    const QString name = QFileInfo(m_session.path()).fileName();
    const auto reload = [this] { m_loader.open(m_session.path(), m_session.overrides(), m_session.otherFiles()); };
    m_notices.showOffer(&m_session, u"Another program has changed “%1”. This is still the earlier version."_s.arg(name),
                        {{u"Reload"_s, reload}});
}

void FileWatcher::reset() {
    m_offered.reset();
    m_notices.withdrawOffer(&m_session);
}

}  // namespace stowage::ui
