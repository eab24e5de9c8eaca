#include "ui/sweep/sweep_tab.h"

#include "core/explain/sweep_description.h"
#include "ui/look/layouts.h"
#include "ui/look/value_edit.h"
#include "ui/look/widgets.h"
#include "ui/panels/metric_strip.h"
#include "ui/sweep/second_run_form.h"
#include "ui/sweep/sweep_chart.h"

#include <QComboBox>

#include <ranges>

namespace stowage::ui {
namespace {

using Entry = MetricStrip::Entry;
using Tone = MetricStrip::Tone;

std::vector<Entry> entriesOf(const DimensionSweep& sweep) {
    std::vector<Entry> entries{{.caption = u"Largest that fits"_s, .value = u"type a capacity"_s}};
    const auto remark = [&](const QString& caption, std::string_view text) {
        if (!text.empty()) entries.push_back({.caption = caption, .value = uiText(text), .isNote = true});
    };
    remark(u"With"_s, describeOtherDimensions(sweep));
    if (!sweep.planner && !sweep.limit) remark(u"Peaks"_s, describeBasis(sweep));
    remark(u"Not included"_s, describeExcluded(sweep));
    if (!sweep.limit) return entries;
    remark(u"Limit"_s, explainLargest(sweep));
    Entry& largest = entries.front();
    if (const auto& fitting = sweep.limit->fitting)
        largest.caption =
            uiText("Largest at which {} {}fit", fitting->counted, verdictOf(sweep) == Verdict::Fits ? "" : "may ");
    largest.value = uiText(describeLargest(sweep));
    largest.tone = verdictOf(sweep) == Verdict::Fits ? Tone::Good : Tone::Bad;
    largest.help = u"Found by bisection, which takes it that the arena never shrinks as the value grows."_s;
    return entries;
}

Figure figureOf(const std::shared_ptr<const DimensionSweep>& sweep, std::int64_t present, const FigureStyle& style) {
    const Theme& theme = style.theme;
    const QSize size = style.size;
    QStringList facts;
    for (const Entry& entry : entriesOf(*sweep) | std::views::drop(sweep->limit ? 0 : 1))
        facts << entry.caption + u": "_s + entry.value;
    const auto paint = [=](QPainter& painter) {
        const QString caption = facts.join(u" · "_s);
        const double captionWidth = layOutSweep(*sweep, withinMargins(size), theme).rect.width();
        const double captionHeight = wrappedHeight(theme.font, caption, captionWidth) + 6;
        const QRectF area = withinMargins(size).adjusted(0, theme.scaled(25) + captionHeight, 0, 0);
        const SweepPlot plot = layOutSweep(*sweep, area, theme);
        const QRectF title(plot.rect.left(), 14, plot.rect.width(), theme.scaled(25));
        painter.setFont(theme.headingFont);
        painter.setPen(theme.text);
        drawFitted(painter, title, Qt::AlignLeft,
                   style.titleOr(uiText("{} · {}", sweep->document.name, describeBasis(*sweep))));
        painter.setFont(theme.font);
        painter.setPen(theme.muted);
        painter.drawText(QRectF(title.left(), title.bottom() + 3, captionWidth, captionHeight), Qt::TextWordWrap,
                         caption);
        paintSweep(painter, plot, present, theme);
    };
    return {size, theme.card, paint};
}

}  // namespace

SweepTab::SweepTab(const TabContext& context)
    : m_bench(context.bench),
      m_summary(new MetricStrip(m_bench.appearance)),
      m_chart(new SweepChart(m_bench, m_job)),
      m_dimension(makeComboBox(u"Sweep over"_s)),
      m_range(new ValueEdit(u"Range"_s, [this](const QString& text) { return typeRange(text); })),
      m_controls(makeControls()) {
    m_bench.activities.push_back(&m_job);
    m_summary->setAccessibleName(u"Sweep summary"_s);
    setFocusProxy(m_chart);
    setLayout(makeColumn({m_summary,
                          new SecondRunForm(m_bench),
                          {m_chart, 1},
                          unlessPresenting(makeColumn({m_controls}), m_bench.appearance)},
                         {.spacing = 1}));
    connect(m_dimension, &QComboBox::activated, this,
            [this](int row) { m_job.setRequest({.dimension = m_bench.session.document().dimensions[row]}); });
    connect(m_range, &ValueEdit::finished, m_chart, qOverload<>(&QWidget::setFocus));
    connect(&m_bench.session, &Session::opened, this, &SweepTab::offerDimensions);
    connect(&m_job, &SweepJob::changed, this, &SweepTab::refresh);
}

QWidget* SweepTab::makeControls() {
    m_range->setMaximumWidth(130);
    auto* hint = new ElidedLabel(u"muted"_s);
    hint->setText(u"Click a point, or press Left or Right, to plan with that value."_s);
    return makeWidget(makeRow({makeLabel(u"Over"_s, u"muted"_s),
                               m_dimension,
                               Gap{gutter},
                               makeLabel(u"Range"_s, u"muted"_s),
                               m_range,
                               Gap{gutter},
                               {hint, 1}},
                              {.margins = {12, 0, 12, 5}}));
}

Status SweepTab::typeRange(const QString& text) {
    if (!text.trimmed().isEmpty())
        return parseSweepRange(text.toStdString()).map([this](SweepRange range) { setRange(range); });
    fit();
    return {};
}

void SweepTab::setRange(std::optional<SweepRange> range) {
    m_job.setRequest({.dimension = m_job.request().dimension, .range = range});
}

void SweepTab::zoomBy(double factor) {
    const auto& sweep = m_job.sweep();
    if (!sweep) return;
    const auto [from, to] =
        m_job.request().range.value_or(SweepRange{sweep->points.front().value, sweep->points.back().value});
    setRange(SweepRange{from, std::min(factor > 1 ? std::max(to / 2, from + 1) : to * 2, mostSweptValue)});
}

void SweepTab::offerDimensions() {
    m_dimension->clear();
    for (const std::string& name : m_bench.session.document().dimensions) m_dimension->addItem(uiText(name));
    refresh();
}

void SweepTab::refresh() {
    const auto& sweep = m_job.sweep();
    const auto& range = m_job.request().range;
    m_summary->setEntries(sweep ? entriesOf(*sweep) : std::vector<Entry>());
    m_summary->setVisible(sweep != nullptr);
    m_summary->setEnabled(!m_job.isBusy());
    m_controls->setVisible(capabilitiesOf(m_bench.session.document()).canResize && m_dimension->count() > 0);
    m_dimension->setCurrentText(uiText(m_job.request().dimension));
    m_range->setValue(range ? uiText("{}:{}", range->from, range->to) : QString());
    m_range->setPlaceholderText(sweep ? uiText("{}:{}", sweep->points.front().value, sweep->points.back().value)
                                      : QString());
}

std::optional<Figure> SweepTab::figure(const FigureStyle& style) const {
    if (!m_job.sweep() || m_job.isBusy()) return std::nullopt;
    return figureOf(m_job.sweep(), m_chart->presentValue(), style);
}

}  // namespace stowage::ui
