#pragma once

#include "ui/allocator/allocator_view.h"
#include "ui/allocator/script_session.h"
#include "ui/tab/tab.h"

class QLabel;
class QStackedWidget;

namespace stowage::ui {

class HeapView;
class LayoutPair;
class RequestPanel;
class RequestQuiz;
class Transport;

// Steps through a run-time allocator's run one moment at a time, with its measures, its view and a sentence. Several
// allocators side by side go one request at a time.
class AllocatorTab : public Tab {
    Q_OBJECT

public:
    explicit AllocatorTab(const TabContext& context);

    ScriptSession& session() { return m_session; }
    void setPosition(std::size_t position);

    TabParts parts() override;
    void fit() override { view().fit(); }
    void zoomBy(double factor) override { view().zoomBy(factor); }
    std::optional<Figure> figure(const FigureStyle& style) const override;
    void launchWith(const LoadedFile& file) override;
    void showPage(const LessonPage& page) override;
    void describePage(LessonPage& page) const override;
    void resume(const PageWork& work) override;
    void describeLearner(LearnerState& learner) const override;

protected:
    void keyPressEvent(QKeyEvent* event) override;
    void showEvent(QShowEvent* /*event*/) override { showPosition(); }

private:
    AllocatorView& view() const;
    bool isComparing() const { return m_runs.size() > 1; }
    // These convert between the transport's steps and the positions of the first run.
    int stepOf(std::size_t position) const;
    std::size_t position() const;
    const Call* callOf(const Moment* moment) const;
    void openSimulatedRun(const Simulation& simulation, const SimulatedRun& run);
    const Moment* currentMoment() const;
    void layOut();
    void connectQuiz();
    void startPredicting(Guesses guesses);
    void takeRun(Seek seek, std::size_t request);
    void showPosition();
    void goToSelectedTensor();
    void freeOrSelect(std::size_t allocation, QPoint position);
    void exportSeries();
    QString stepPrefix(const Moment* moment) const;
    Figure figureOf(const RunPicture& picture, const Moment* moment, const FigureStyle& style) const;

    Workbench& m_bench;
    ScriptSession m_session{m_bench.session, m_bench.planJob};
    RunJob& m_runJob = m_session.runJob();
    std::vector<RunPtr> m_runs;  // The transport's position is one of these runs.
    RunPtr m_run;                // The first of them.
    AllocatorView* m_buddyView;
    HeapView* m_heapView;
    QStackedWidget* m_viewStack;
    RequestPanel* m_requests;
    MetricStrip* m_measures;
    LayoutPair* m_layouts;
    QLabel* m_sentence;
    QLabel* m_arithmetic;
    Transport* m_transport;
    RequestQuiz* m_quiz;
    QAction* m_exportSeries;
};

}  // namespace stowage::ui
