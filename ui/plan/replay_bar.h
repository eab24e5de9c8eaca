#pragma once

#include "core/plan/replay.h"
#include "ui/canvas/plan_canvas.h"
#include "ui/panels/transport.h"

class QBoxLayout;
class QLabel;
class QToolButton;

namespace stowage::ui {

// Replays a greedy planner, or ccv, on a canvas, and describes each decision. The last position is the finished plan. A
// new scene ends the replay. While it lasts, Left and Right step through it rather than editing the selection.
class ReplayBar : public QWidget {
    Q_OBJECT

public:
    ReplayBar(Workbench& bench, PlanCanvas& canvas, Camera& camera);

    // Call after the canvas has been given its scene.
    void takeScene();

    QList<QAction*> commands() const { return QList{m_explain, m_switch} + m_transport->commands(); }

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    const Planner* bestGreedyPlanner() const;
    void offerSwitch();
    void explainNoReplay();
    void leaveIfFinished();
    void showTurn(bool animate);
    void showPaintOptions(PaintOptions paintOptions);
    void showSentence(const QString& text);
    void arrange();

    Workbench& m_bench;
    PlanCanvas& m_canvas;
    Camera& m_camera;
    Transport* m_transport;
    QAction* m_explain;  // This has the keys of a replay while the planner has none.
    QAction* m_switch;
    QToolButton* m_switchButton;
    QLabel* m_sentence;
    QBoxLayout* m_layout;
    std::shared_ptr<const Replay> m_replay;  // The replay is made when it is first needed.
    bool m_startWhenReady = false;
    bool m_isReplaying = false;  // This outlasts the last decision, so that one Right too many edits nothing.
    QVariantAnimation m_animation;
    Jobs m_jobs{1, [this](const QString& message) { showSentence(message); }};
};

}  // namespace stowage::ui
