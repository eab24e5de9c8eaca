#pragma once

#include "ui/document/edit_session.h"

namespace stowage::ui {

class NoticeBar;

// Offers to reload a session's file when another program has changed it. The session keeps what it read meanwhile.
class FileWatcher : public QObject {
    Q_OBJECT

public:
    FileWatcher(const EditSession& session, Loader& loader, NoticeBar& notices);

private:
    void check();
    void reset();

    const EditSession& m_session;
    Loader& m_loader;
    NoticeBar& m_notices;
    std::optional<FileStamp> m_offered;  // The version that was offered last. If dismissed, it is not offered again.
    QTimer m_timer;
};

}  // namespace stowage::ui
