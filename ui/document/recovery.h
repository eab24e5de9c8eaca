#pragma once

#include "ui/document/session.h"

#include <QDir>
#include <QLockFile>
#include <QTimer>

#include <mutex>

namespace stowage::ui {

// Keeps a copy of unsaved work in a folder, and finds the copies of runs that did not end properly. A run holds a lock
// on its own copy, so that two windows never offer each other's.
class Recovery : public QObject {
    Q_OBJECT

public:
    struct Leftover {
        QString copy;
        QString name;
        QString originalPath;
        bool wasDocument = false;
    };

    Recovery(Session& session, const QString& folder);

    // The newest one.
    std::optional<Leftover> findLeftover() const;
    Status restore(const Leftover& leftover);
    static void discard(const QString& copy);

    // The user has given the work up, or the run is ending properly.
    void forget();

signals:
    void failed(const QString& message);

private:
    void schedule();
    void write();

    Session& m_session;
    QDir m_folder;
    QString m_copy;
    QLockFile m_lock;
    QTimer m_delay;
    std::mutex m_writing;
    Jobs m_jobs{1, [this](const QString& message) { Q_EMIT failed(message); }};
};

}  // namespace stowage::ui
