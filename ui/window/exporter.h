#pragma once

#include "ui/canvas/figure.h"
#include "ui/document/workbench.h"

namespace stowage::ui {

// Asks where, and writes the current plan or a figure. Plans are written in the background.
class Exporter : public QObject {
    Q_OBJECT

public:
    Exporter(Workbench& bench, QWidget* window, std::function<std::optional<Figure>()> makeFigure);

    void askForPlan();
    void askForFigure();

    // Numbered files, of which none may exist yet.
    void askForFigures(std::size_t count, const std::function<Figure(std::size_t)>& makeFigure);

signals:
    void exported(const QString& message, const QStringList& warnings);
    void failed(const QString& message);

private:
    Status checkReady(const QString& path, bool ready) const;
    void writePlan(const QString& path);
    void report(const QString& path, const Result<std::vector<std::string>>& outcome);

    Workbench& m_bench;
    QWidget* m_window;
    std::function<std::optional<Figure>()> m_makeFigure;
    Jobs m_jobs{1, [this](const QString& message) { Q_EMIT failed(message); }};
};

}  // namespace stowage::ui
