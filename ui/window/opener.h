#pragma once

#include "ui/document/workbench.h"

class QMenu;

namespace stowage::ui {

class Saver;

// Every way of opening a file: the dialog, a drop on the window, the samples and the recent files.
class Opener : public QObject {
    Q_OBJECT

public:
    Opener(Workbench& bench, QWidget* window, Saver& saver);

    void open(const QString& path);
    void openNew();
    void openNewScript();
    void ask();

    QMenu* samplesMenu() const { return m_samples; }
    QMenu* recentMenu() const { return m_recent; }

signals:
    void lessonOpened(const stowage::ui::LoadedFile& file);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void remember(const QString& path);
    void fillRecentMenu();

    Workbench& m_bench;
    QWidget* m_window;
    Saver& m_saver;
    QMenu* m_samples;
    QMenu* m_recent;
};

}  // namespace stowage::ui
