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

    void openBlank(EditSession& session);
    void ask();
    // Asks for a further model, and opens the models again with that one in their arena.
    void askForOtherModel();
    // Abandons a file that is being read, or that is waiting for a dialog to close.
    void cancel();

    QMenu* samplesMenu() const { return m_samples; }
    QMenu* recentMenu() const { return m_recent; }

signals:
    void lessonOpened(const stowage::Lesson& lesson, const QString& path);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void openWaitingFile();
    void openLoaded(const LoadedFile& file);
    void remember(const QString& path);
    void fillRecentMenu();

    Workbench& m_bench;
    QWidget* m_window;
    Saver& m_saver;
    QMenu* m_samples;
    QMenu* m_recent;
    std::optional<LoadedFile> m_waiting;
};

}  // namespace stowage::ui
