#pragma once

#include "ui/window/edit_menu.h"
#include "ui/window/exporter.h"
#include "ui/window/learn_menu.h"
#include "ui/window/opener.h"
#include "ui/window/saver.h"
#include "ui/window/window_body.h"

#include <QMainWindow>
#include <QUndoGroup>

namespace stowage::ui {

class StatusBar;

// Puts the parts together and wires them. The workbench must outlive it.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    explicit MainWindow(Workbench& bench);
    ~MainWindow() override;

    WindowBody& body() const { return *m_body; }
    // The start page gives way as soon as a file or a tab is opened.
    void showStartPage();

signals:
    void presentingChanged(bool presenting);

protected:
    void closeEvent(QCloseEvent* event) override;

private:
    void addFileMenu();
    void addEditMenu();
    void addViewMenu();
    void addPlanMenu();
    QWidget* makeCornerButtons();
    void showBody();
    void followPresenting();
    void connectParts();
    EditSession& currentSession() const;
    void offerCommands();
    void showTitle();
    void showStatus(const QString& message);

    Workbench& m_bench;
    NoticeBar* m_notices;
    QMenu* m_exportMenu;
    WindowBody* m_body;
    Saver* m_saver;
    Opener* m_opener;
    Exporter* m_exporter;
    LearnMenu* m_learnMenu;
    QUndoGroup m_histories;
    QList<QAction*> m_toolActions;
    QList<QAction*> m_viewActions;
    StatusBar* m_status = nullptr;
    QWidget* m_startPage = nullptr;
    QWidget* m_cornerButtons = nullptr;
    QList<QAction*> m_startCommands;
    EditMenu* m_editMenu = nullptr;
    QList<QAction*> m_tensorCommands;
    QString m_planningError;
};

}  // namespace stowage::ui
