#pragma once

#include "ui/allocator/allocator_view.h"
#include "ui/canvas/plan_canvas.h"
#include "ui/tab/tab.h"

class QLabel;
class QStackedWidget;

namespace stowage::ui {

class RequestPanel;
class Transport;

// Steps through a run-time allocator's run one moment at a time, with its measures, its view and a sentence. While the
// document makes the requests, the allocator's own layout is shown too, with a cursor at the step.
class AllocatorTab : public Tab {
    Q_OBJECT

public:
    explicit AllocatorTab(const TabContext& context);

    ScriptSession& session() { return m_session; }
    void setPosition(std::size_t position);

    TabParts parts() override;
    void fit() override { view().fit(); }
    void zoomBy(double factor) override { view().zoomBy(factor); }
    std::optional<Figure> figure(QSize size) const override;
    void launchWith(const LoadedFile& file) override;
    void showPage(const LessonPage& page) override;
    void describeLearner(LearnerState& learner) const override;

protected:
    void keyPressEvent(QKeyEvent* event) override;
    void showEvent(QShowEvent* /*event*/) override { showPosition(); }

private:
    AllocatorView& view() const { return *m_views[m_run->script().config.index()]; }
    const Moment* currentMoment() const;
    void layOut();
    void takeRun(Seek seek, std::size_t request);
    void showPosition();
    void showPlan();
    void goToSelectedTensor();
    void freeOrSelect(std::size_t allocation, QPoint position);
    void exportSeries();
    QString stepPrefix(const Moment* moment) const;
    Figure figureOf(const RunPicture& picture, const Moment* moment, QSize size) const;

    Workbench& m_bench;
    ScriptSession m_session{m_bench.session, m_bench.planJob};
    RunJob& m_runJob = m_session.runJob();
    std::shared_ptr<const ScriptRun> m_run;  // The transport's position is one of this run.
    AllocatorViews m_views;
    QStackedWidget* m_viewStack;
    RequestPanel* m_requests;
    MetricStrip* m_measures;
    Camera m_planCamera;
    PlanCanvas* m_plan;
    QLabel* m_sentence;
    QLabel* m_arithmetic;
    Transport* m_transport;
    QAction* m_exportSeries;
};

}  // namespace stowage::ui
