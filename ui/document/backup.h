#pragma once

#include "core/base/result.h"
#include "ui/document/jobs.h"

#include <QDir>
#include <QLockFile>
#include <QTimer>

#include <mutex>

namespace stowage::ui {

// This run's copy of one piece of unsaved work. The run holds a lock on it, so that two windows never offer each
// other's.
class Backup : public QObject {
    Q_OBJECT

public:
    // What the copy itself cannot say.
    struct Label {
        QString name;
        QString originalPath;
        bool wasDocument = false;
        bool isScript = false;
    };
    struct Work {
        Label label;
        std::function<Status(const std::string& path)> save;  // Runs in the background.
    };
    struct Leftover {
        QString copy;
        Label label;
    };

    // `unsavedWork` gives nothing while there is nothing to lose.
    Backup(const QDir& folder, std::function<std::optional<Work>()> unsavedWork);

    // The more records the work has, the longer a copy takes, and the less often it is made.
    void updateSoon(std::size_t records);
    void update();
    void forget();

    // It becomes this run's copy at once, so there is no moment without one.
    void adopt(const Leftover& leftover);

    // The newest copy of a run that did not end properly.
    static std::optional<Leftover> findLeftover(const QDir& folder);
    static void discard(const QString& copy);

signals:
    void failed(const QString& message);

private:
    std::function<std::optional<Work>()> m_unsavedWork;
    QDir m_folder;
    QString m_copy;
    QLockFile m_lock;
    QTimer m_delay;
    std::mutex m_writing;
    Jobs m_jobs{1, [this](const QString& message) { Q_EMIT failed(message); }};
};

}  // namespace stowage::ui
