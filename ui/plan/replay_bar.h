#pragma once

#include "ui/canvas/plan_canvas.h"
#include "ui/panels/transport.h"
#include "ui/plan/placement_question.h"
#include "ui/plan/plan_replay.h"

#include <QLabel>
#include <QVariantAnimation>

class QBoxLayout;
class QComboBox;
class QToolButton;

namespace stowage::ui {

// Replays the plan on one canvas, or those on two in step, with a sentence for each turn. The last position is the
// finished plan. The bar shows only during a replay or a presentation, and during a replay the arrow keys step it
// rather than editing the selection.
class ReplayBar : public QWidget {
    Q_OBJECT

public:
    ReplayBar(Workbench& bench, const std::vector<PlanCanvas*>& canvases, Camera& camera);

    // Call after the canvases have been given their scenes.
    void takeScenes();

    QList<QAction*> commands() const;
    QAction* startCommand() const { return m_start; }
    ReplayKind kind() const;

    // The learner then guesses each placement before it is shown, going on after the guesses that are given.
    void startPredicting(Guesses guesses = {});
    const Guesses& guesses() const { return m_guesses; }
    void end();

signals:
    void ended();  // The canvases have lost the replay's paint options.
    void guessed();

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    struct Pane {
        PlanCanvas* canvas;
        QLabel* sentence;
        std::shared_ptr<const PlanReplay> replay;  // The replay is made when it is first needed.
    };

    bool hasScenes() const;
    bool isFinished() const { return m_transport->position() == m_transport->last(); }
    void layOut();
    void start();
    void resetTransport(int position);
    void makeReplays(bool animate);
    void showTurn(bool animate);
    void showFinished();
    void showPane(Pane& pane, std::size_t turn, bool animate);
    QString describeGuess(std::size_t turn) const;
    bool answerQuestion(QEvent* event);
    void arrange();

    Workbench& m_bench;
    Camera& m_camera;
    std::vector<Pane> m_panes;
    Transport* m_transport;
    QAction* m_start;
    QAction* m_predict;
    QAction* m_end;
    QAction* m_toDifference;
    QComboBox* m_kind;
    QToolButton* m_predictButton;
    QToolButton* m_differenceButton;
    QWidget* m_controls = nullptr;
    QBoxLayout* m_layout = nullptr;
    std::vector<ReplayKind> m_kinds;
    std::optional<std::size_t> m_firstDifference;
    std::optional<PlacementQuestion> m_question;
    Guesses m_guesses;
    bool m_isReplaying = false;  // This outlasts the last turn, so that one Right too many edits nothing.
    QVariantAnimation m_animation;
    Jobs m_jobs{1, [this](const QString& message) { m_panes.front().sentence->setText(message); }};
};

}  // namespace stowage::ui
