#pragma once

#include "ui/window/edit_menu.h"
#include "ui/window/exporter.h"
#include "ui/window/opener.h"
#include "ui/window/saver.h"
#include "ui/window/window_body.h"

#include <QMainWindow>
#include <QUndoGroup>

namespace stowage::ui {

// Puts the parts together and wires them. The workbench must outlive it.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    explicit MainWindow(Workbench& bench);
    ~MainWindow() override;

    WindowBody& body() const { return *m_body; }

protected:
    void closeEvent(QCloseEvent* event) override;

private:
    void addFileMenu();
    void addEditMenu();
    void addViewMenu();
    void addPlanMenu();
    QLayout* makeToolRow();
    void connectParts();
    EditSession& currentSession() const;
    void offerCommands();
    void showTitle();
    void showStatus(const QString& message);

    Workbench& m_bench;
    NoticeBar* m_notices;
    WindowBody* m_body;
    Saver* m_saver;
    Opener* m_opener;
    Exporter* m_exporter;
    QUndoGroup m_histories;
    QList<QAction*> m_toolActions;
    QMenu* m_exportMenu = nullptr;
    EditMenu* m_editMenu = nullptr;
    QList<QAction*> m_tensorCommands;
    QString m_planningError;
};

}  // namespace stowage::ui
