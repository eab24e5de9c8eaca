#include "ui/timeline/timeline_tab.h"

#include "core/verify/caveats.h"
#include "ui/canvas/legend.h"
#include "ui/look/layouts.h"
#include "ui/look/widgets.h"
#include "ui/panels/colour_box.h"
#include "ui/panels/metric_strip.h"
#include "ui/timeline/call_tree_view.h"
#include "ui/timeline/timeline_chart.h"

#include <QComboBox>
#include <QScrollArea>

namespace stowage::ui {

TimelineTab::TimelineTab(const TabContext& context)
    : m_bench(context.bench),
      m_camera(context.planCamera),
      m_summary(new MetricStrip(m_bench.appearance)),
      m_chart(new TimelineChart(m_bench, m_camera)),
      m_axis(makeComboBox(u"Axis"_s)),
      m_callTree(new CallTreeView(m_bench)),
      m_callTreeArea(new QScrollArea(this)) {
    setFocusProxy(m_chart);
    m_summary->setAccessibleName(u"Timeline summary"_s);
    setKind(m_axis, u"flat"_s);
    m_axis->addItems({u"In steps"_s, u"In time"_s});
    m_callTreeArea->setWidget(m_callTree);
    m_callTreeArea->setWidgetResizable(true);
    m_callTreeArea->setFrameShape(QFrame::NoFrame);
    m_callTreeArea->setFocusPolicy(Qt::NoFocus);
    m_callTreeArea->hide();  // The window takes it over when it first shows it.
    auto* controls = makeRow({makeColourBox(m_bench, u"Stack"_s), {new Legend(m_bench), 1}, m_axis},
                             {.margins = {6, 0, 8, 3}, .spacing = 8});
    setLayout(makeColumn({unlessPresenting(makeColumn({m_summary}), m_bench.appearance), {m_chart, 1}, controls},
                         {.spacing = 1}));

    connect(m_axis, &QComboBox::currentIndexChanged, this, [this](int row) { m_chart->setInTime(row == 1); });
    connect(m_callTree, &CallTreeView::visited, this,
            [this](QPoint place) { m_callTreeArea->ensureVisible(0, place.y(), 0, 14); });
    connect(&m_bench.planJob, &PlanJob::sceneChanged, this, &TimelineTab::followScene);
    connect(&m_bench.explanationJob, &ExplanationJob::reportChanged, this, &TimelineTab::followStep);
}

TabParts TimelineTab::parts() {
    return {.table = m_callTreeArea};
}

void TimelineTab::showEvent(QShowEvent* /*event*/) {
    followScene();
    followStep();
}

void TimelineTab::followScene() {
    m_timelineJobs.cancel();
    const ScenePtr& scene = m_bench.planJob.scene();
    if (!scene || !isVisible()) {
        m_chart->setTimeline(nullptr);
        showSummary();
        return;
    }
    m_axis->setVisible(scene->problem().document.trace->times.size() > 1);
    m_timelineJobs.start([this, scene](const Job& job) {
        job.post([this, timeline = std::make_shared<const SceneTimeline>(scene)] {
            m_chart->setTimeline(timeline);
            showSummary();
        });
    });
}

void TimelineTab::followStep() {
    m_callTreeJobs.cancel();
    showSummary();
    const auto& report = m_bench.explanationJob.report();
    if (!report || !isVisible()) {
        m_callTree->setTree(nullptr);
        return;
    }
    m_callTreeJobs.start([this, report](const Job& job) {
        job.post([this, tree = std::make_shared<const SceneCallTree>(report->scene, report->explanation.step)] {
            m_callTree->setTree(tree);
        });
    });
}

void TimelineTab::showSummary() {
    if (!m_chart->timeline()) {
        m_summary->setEntries({});
        return;
    }
    const Solution& solution = m_chart->timeline()->scene->solution();
    const Problem& problem = solution.problem();
    const auto entryAt = [&](const QString& what, Step step) {
        return MetricStrip::Entry{.caption = what + describeMoment(*problem.document.trace, step),
                                  .value = uiText(formatBytes(problem.live.at(step))),
                                  .help = uiText("{} are live.", formatExactBytes(problem.live.at(step)))};
    };
    std::vector entries{entryAt(u"Peak, at "_s, problem.live.peakStep)};
    if (const Step step = m_bench.explanationJob.stepIn(problem); step != problem.live.peakStep)
        entries.push_back(entryAt(u"Live at "_s, step));
    if (const Verdict verdict = verdictOf(solution); verdict != Verdict::NoCapacity)
        entries.push_back({.caption = u"Capacity"_s,
                           .value = uiText(describeVerdict(solution)),
                           .tone = holds(verdict) ? MetricStrip::Tone::Good : MetricStrip::Tone::Bad,
                           .isNote = true});
    if (problem.capabilities.isPrediction)
        entries.push_back({.caption = u"Prediction"_s, .value = uiText(describePrediction(problem)), .isNote = true});
    if (const auto excluded = notIncluded(problem.document); !excluded.empty())
        entries.push_back({.caption = u"Not included"_s, .value = uiText(excluded), .isNote = true});
    m_summary->setEntries(std::move(entries));
}

void TimelineTab::zoomBy(double factor) {
    if (const auto& scene = m_bench.planJob.scene())
        m_camera.zoom(factor, 1,
                      std::clamp(static_cast<double>(m_bench.explanationJob.stepIn(scene->problem())) + 0.5,
                                 m_camera.steps().from, m_camera.steps().to),
                      0);
}

void TimelineTab::goToPeak() {
    m_bench.explanationJob.setStep(std::nullopt);
    fit();
}

// The call tree shows only what is live, so this goes to a step at which the item is.
void TimelineTab::reveal(ItemId item) {
    const Scene& scene = *m_bench.planJob.scene();
    const Lifetime life = scene.problem().items[item].life;
    if (!life.contains(m_bench.explanationJob.stepIn(scene.problem())))
        m_bench.explanationJob.setStep(scene.fullestStep(life));
}

std::optional<Figure> TimelineTab::figure(const FigureStyle& style) const {
    const auto& timeline = m_chart->timeline();
    if (!timeline || !m_callTree->tree() || !m_bench.planJob.sceneIsCurrent() ||
        timeline->scene != m_bench.planJob.scene())
        return std::nullopt;
    const Theme& theme = style.theme;
    const QSize size = style.size;
    const double row = theme.scaled(30);
    const QRectF page = withinMargins(size);
    const Problem& problem = timeline->scene->problem();
    QString title = uiText("{} · peak {}", problem.document.name, formatBytes(problem.live.peak));
    if (problem.capabilities.isPrediction) title += uiText(" · {}", describePrediction(problem));
    const auto paint = [=, plot = m_chart->plotIn(page.adjusted(0, row, 0, -row)),
                        marked = m_bench.explanationJob.stepIn(problem)](QPainter& painter) {
        plot.paint(painter, marked, theme);
        if (style.showsLegend)
            paintLegend(painter, timeline->scene->colouring(),
                        {plot.rect().left(), page.bottom() - row, plot.rect().width(), row}, theme);
        painter.setFont(theme.headingFont);
        painter.setPen(theme.text);
        drawFitted(painter, {plot.rect().left(), page.top(), plot.rect().width(), row - 6}, Qt::AlignLeft,
                   style.titleOr(title));
    };
    return Figure{size, theme.card, paint};
}

}  // namespace stowage::ui
