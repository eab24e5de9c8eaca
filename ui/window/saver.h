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

    // Each calls `then` only on success, and perhaps after a dialog.
    void save(const std::function<void()>& then = {});
    void saveAs(const std::function<void()>& then = {});
    void whenSafeToLeave(const std::function<void()>& then);

    void offerLeftover();
    void endRun() { m_recovery.forget(); }

signals:
    void reported(const QString& message);

private:
    void write(const QString& path, const std::function<void()>& then);

    Workbench& m_bench;
    QWidget* m_window;
    NoticeBar& m_notices;
    Recovery m_recovery;
};

// Save, Discard or Cancel. `save` is given what to do once it has succeeded.
void askAboutUnsaved(QWidget* window, const QString& what,
                     const std::function<void(const std::function<void()>&)>& save, const std::function<void()>& then);

}  // namespace stowage::ui
