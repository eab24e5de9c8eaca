#pragma once

#include "ui/document/workbench.h"
#include "ui/window/saver.h"
#include "ui/window/views.h"

#include <QMainWindow>
#include <QUndoGroup>

namespace stowage::ui {

class EditMenu;
class Exporter;
class NoticeBar;
class Opener;

// Puts the parts together and wires them. The workbench must outlive it.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    explicit MainWindow(Workbench& bench);

    Views& views() const { return *m_views; }

protected:
    void closeEvent(QCloseEvent* event) override;

private:
    void addFileMenu();
    void addEditMenu();
    void addViewMenu();
    void addPlanMenu();
    void addHelpMenu();
    QLayout* makeToolRow();

    void layOut();
    void connectParts();
    Saver::Work workInFront() const;
    void offerCommands();
    void showTitle();
    void tell(const QString& message);

    Workbench& m_bench;
    NoticeBar* m_notices;
    Views* m_views;
    Saver* m_saver;
    Opener* m_opener;
    Exporter* m_exporter;
    QUndoGroup m_histories;
    QList<QAction*> m_toolActions;
    QMenu* m_exportMenu = nullptr;
    EditMenu* m_editMenu = nullptr;
    QList<QAction*> m_planCommands;
    QList<QAction*> m_buddyCommands;
    QString m_planningError;
    bool m_mayClose = false;
};

}  // namespace stowage::ui
