#pragma once

#include "ui/document/workbench.h"

class QMenu;

namespace stowage::ui {

// Every way of opening a file: the dialog, a drop on the window, the samples and the recent files.
class Opener : public QObject {
    Q_OBJECT

public:
    Opener(Workbench& bench, QWidget* window);

    void open(const QString& path);
    void ask();

    QMenu* samplesMenu() const { return m_samples; }
    QMenu* recentMenu() const { return m_recent; }

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void remember(const QString& path);
    void fillRecentMenu();

    Workbench& m_bench;
    QWidget* m_window;
    QMenu* m_samples;
    QMenu* m_recent;
};

}  // namespace stowage::ui
