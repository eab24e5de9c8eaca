#pragma once

#include "ui/panels/notice_bar.h"
#include "ui/tab/tab.h"
#include "ui/window/figure_setup.h"

namespace stowage::ui {

// Asks for a path, and writes the current plan or a figure. Plans are written in the background.
class Exporter : public QObject {
    Q_OBJECT

public:
    Exporter(Workbench& bench, QWidget* window, NoticeBar& notices);

    void askForPlan();
    void askForReport();
    void askForFigure(const Tab& tab);
    FigureSetup& figureSetup() { return m_figureSetup; }

    // Writes numbered files, none of which may exist yet.
    void askForSeries(const FigureSeries& series);

signals:
    void reported(const QString& message);

private:
    bool takeTypingToExport();
    Status checkReady(const QString& path, bool ready) const;
    void writePlan(const QString& path);
    void report(const QString& path, const Status& written, std::span<const std::string> warnings = {});

    Workbench& m_bench;
    QWidget* m_window;
    NoticeBar& m_notices;
    FigureSetup m_figureSetup{m_bench};
    Jobs m_jobs{1, [this](const QString& message) { m_notices.showError(message); }};
};

}  // namespace stowage::ui
