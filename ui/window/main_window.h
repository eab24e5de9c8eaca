#pragma once

#include "ui/document/workbench.h"

#include <QMainWindow>

class QSplitter;

namespace stowage::ui {

class Exporter;
class FindBox;
class NoticeBar;
class Opener;
class PlanPage;
class TablesPanel;

// Puts the parts together and wires them. The workbench must outlive it.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    explicit MainWindow(Workbench& bench);

    PlanPage& planPage() const { return *m_planPage; }

protected:
    void closeEvent(QCloseEvent* event) override;

private:
    void addFileMenu();
    void addViewMenu();
    void addPlanMenu();
    void addHelpMenu();
    QLayout* makeToolRow();
    QWidget* makeSidebar();
    void layOut();
    void connectParts();
    void tell(const QString& message);

    Workbench& m_bench;
    NoticeBar* m_notices;
    PlanPage* m_planPage;
    TablesPanel* m_tables;
    FindBox* m_find;
    Opener* m_opener;
    Exporter* m_exporter;
    QAction* m_open = nullptr;
    QMenu* m_exportMenu = nullptr;
    QSplitter* m_columns = nullptr;
    QSplitter* m_rows = nullptr;
};

}  // namespace stowage::ui
