#pragma once

#include "ui/document/recovery.h"
#include "ui/document/workbench.h"

namespace stowage::ui {

class NoticeBar;

// Sees that no work is lost: saving, asking before work is given up, and offering it back after a crash.
class Saver : public QObject {
    Q_OBJECT

public:
    Saver(Workbench& bench, QWidget* window, NoticeBar& notices);

    enum class Work : std::uint8_t { Document, Script };

    // Each calls `then` only on success, and perhaps after a dialog.
    void save(Work work, const std::function<void()>& then = {});
    void saveAs(Work work, const std::function<void()>& then = {});
    void whenSafeToLeave(Work work, const std::function<void()>& then);

    void whenAllIsSafeToLeave(const std::function<void()>& then);

    QString nameOf(Work work) const;
    void offerLeftover();
    void endRun() { m_recovery.forget(); }

signals:
    void reported(const QString& message);

private:
    void write(Work work, const QString& path, const std::function<void()>& then);

    Workbench& m_bench;
    QWidget* m_window;
    NoticeBar& m_notices;
    Recovery m_recovery;
};

}  // namespace stowage::ui
