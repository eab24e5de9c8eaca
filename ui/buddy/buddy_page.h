#pragma once

#include "ui/buddy/buddy_canvas.h"
#include "ui/canvas/plan_canvas.h"
#include "ui/panels/page.h"

class QLabel;

namespace stowage::ui {

class FigureStrip;
class Transport;

// A buddy run one moment at a time: measures, picture, sentence and transport; and, while the document drives it, the
// plan with a cursor at the step.
class BuddyPage : public Page {
    Q_OBJECT

public:
    explicit BuddyPage(Workbench& bench);

    void fit() override { m_canvas->fit(); }
    void zoomBy(double factor) override { m_canvas->zoomBy(factor); }
    std::optional<Figure> figure(QSize size) const override;

    // The whole space as a request leaves it.
    Figure figureAfter(std::size_t request, QSize size) const;

    void setPosition(std::size_t position);
    QList<QAction*> commands() const;

signals:
    void moved(std::size_t position);
    void typingRequested();

protected:
    void keyPressEvent(QKeyEvent* event) override;
    void showEvent(QShowEvent* event) override;

private:
    void takeRun(BuddySession::Cue cue, std::size_t request);
    void showPosition();
    void showPlan();
    void goToSelectedTensor();
    void free(std::size_t allocation, QPoint position);
    QString stepOf(const BuddyShot& shot) const;
    Figure figureOf(const BuddyShot& shot, QSize size) const;

    Workbench& m_bench;
    BuddySession& m_buddy;
    FigureStrip* m_measures;
    BuddyCanvas* m_canvas;
    Camera m_planCamera;
    PlanCanvas* m_plan;
    QLabel* m_sentence;
    QLabel* m_arithmetic;
    Transport* m_transport;
};

}  // namespace stowage::ui
