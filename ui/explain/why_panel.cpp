#include "ui/explain/why_panel.h"

#include "core/base/typed_number.h"
#include "ui/explain/live_list.h"
#include "ui/explain/tail_list.h"
#include "ui/look/layouts.h"
#include "ui/look/strings.h"
#include "ui/look/value_edit.h"
#include "ui/look/widgets.h"

#include <QComboBox>
#include <QGridLayout>

namespace stowage::ui {
namespace {

constexpr int mostTotals = 4;

struct Total {
    QString caption;
    std::optional<Bytes> bytes;
    QString help;
};

std::vector<Total> totalsOf(const Explanation& explanation) {
    if (const auto& allocator = explanation.allocator) {
        return {{u"Live"_s, explanation.liveBytes(), u"What the live blocks asked for."_s},
                {u"Reserved"_s, allocator->reserved,
                 explanation.failure ? u"What the allocator held on the device that ran out."_s
                                     : u"What the allocator held."_s},
                {u"Free"_s, allocator->free, u"Reserved, but not live."_s},
                {u"Largest free"_s, allocator->largestFree,
                 u"The largest free block. Only snapshots record the segments."_s}};
    }
    return {{u"Live"_s, explanation.data, u"The live tensors' own bytes."_s},
            {u"Padding"_s, explanation.padding, u"What alignment adds to them."_s},
            {u"Holes"_s, explanation.holes, u"The rest of the plan, unused at this step."_s}};
}

QString titleOf(Listing listing) {
    constexpr Keywords<GroupBy, 5> nouns{{"tensor", "operator", "module", "source line", "category"}};
    return listing ? uiText("Live, by {}", nouns[*listing]) : u"Blocks that split the free space"_s;
}

QString footerOf(const StepReport& report) {
    QStringList sentences{uiText(describeNextPeaks(report.scene->problem(), report.overview))};
    if (const auto& leaks = report.overview.leaks; !leaks.empty()) {
        sentences << uiText("{}{}.", describe(leaks.front()),
                            leaks.size() > 1 ? "; so do " + counted(leaks.size() - 1, "more line") : "");
    }
    if (report.overview.iterationsLeft) sentences << uiText(describeIterationsLeft(report.overview));
    if (report.listing == GroupBy::Category && !report.overview.uncategorised.empty())
        sentences << uiText(report.overview.uncategorised);
    return sentences.join(u'\n');
}

}  // namespace

WhyPanel::WhyPanel(Workbench& bench)
    : m_bench(bench),
      m_title(new ElidedLabel(u"heading"_s)),
      m_step(new ValueEdit(u"Step"_s, [this](const QString& text) { return goTo(text); })),
      m_totals(new QGridLayout),
      m_diagnosis(makeWrappingLabel({}, u"small"_s)),
      m_listing(makeComboBox(u"List"_s)),
      m_live(new LiveList(bench)),
      m_tail(new TailList(bench)),
      m_footer(makeWrappingLabel({}, u"caption"_s)) {
    setAccessibleName(u"Why"_s);
    setKind(this, u"fields"_s);
    m_step->setFixedWidth(68);
    m_step->setToolTip(u"Type a step, or click the plan's background. P goes back to the peak."_s);
    m_diagnosis->setAccessibleName(u"Blame"_s);
    m_footer->setAccessibleName(u"Other peaks"_s);
    setKind(m_listing, u"flat"_s);

    auto* heading = makeRow({{m_title, 1}, m_step});
    m_totals->setVerticalSpacing(0);
    for (int column = 0; column < mostTotals; ++column) {
        m_totals->addWidget(makeLabel({}, u"caption"_s), 0, column);
        m_totals->addWidget(makeLabel({}, u"small"_s), 1, column);
    }
    auto* top = makeColumn({heading, m_totals, m_diagnosis}, {.margins = {9, 6, 9, 0}, .spacing = 6});
    m_footer->setContentsMargins(9, 0, 9, 5);

    setLayout(makeColumn({top, {m_listing, 0, Qt::AlignLeft}, {m_live, 1}, {m_tail, 1}, m_footer}, {.spacing = 3}));

    connect(m_step, &ValueEdit::finished, this, &WhyPanel::finished);
    connect(m_listing, &QComboBox::activated, this, [this](int row) {
        m_wantsTail = row == std::ssize(m_offered);
        m_wantsTail ? refresh() : m_bench.explanationJob.setListing(m_offered[row]);
    });
    connect(m_tail, &TailList::stepChosen, this, [this](Step step) { std::ignore = goTo(QString::number(step)); });
    connect(&bench.explanationJob, &ExplanationJob::reportChanged, this, &WhyPanel::refresh);
    refresh();
}

void WhyPanel::editStep() {
    m_step->setFocus();
    m_step->selectAll();
}

Status WhyPanel::goTo(const QString& text) {
    return parseWholeNumber(text.toStdString()).and_then([this](Step step) -> Status {
        const auto& report = m_bench.explanationJob.report();
        if (!report) return fail("there is no plan yet");
        const Lifetime steps = plannedSteps(report->scene->problem());
        if (!steps.contains(step)) return fail("the plan has only {}", formatSteps(steps));
        m_bench.explanationJob.setStep(step);
        Q_EMIT stepRequested(step);
        return {};
    });
}

void WhyPanel::refresh() {
    const auto& report = m_bench.explanationJob.report();
    // showListings shows one of the two lists.
    for (QWidget* part : findChildren<QWidget*>(Qt::FindDirectChildrenOnly)) {
        if (!report || (part != m_live && part != m_tail)) part->setVisible(report != nullptr);
    }
    if (!report) return;

    const Explanation& explanation = report->explanation;
    m_title->setText(explanation.failure ? u"Out of memory at step"_s
                                         : uiText("Why {} at step", formatBytes(explanation.liveBytes())));
    m_step->setValue(QString::number(explanation.step));
    showTotals(explanation);
    m_diagnosis->setVisible(explanation.diagnosis.has_value());
    if (explanation.diagnosis) m_diagnosis->setText(uiText(explanation.diagnosis->reason));
    m_diagnosis->setMargin(explanation.failure ? 5 : 0);
    setKind(m_diagnosis, explanation.failure ? u"alarm"_s : u"small"_s);
    showListings(*report);
    m_footer->setText(footerOf(*report));
}

void WhyPanel::showTotals(const Explanation& explanation) {
    const std::vector<Total> totals = totalsOf(explanation);
    for (int column = 0; column < mostTotals; ++column) {
        auto* caption = static_cast<QLabel*>(m_totals->itemAtPosition(0, column)->widget());
        auto* value = static_cast<QLabel*>(m_totals->itemAtPosition(1, column)->widget());
        for (QLabel* label : {caption, value}) label->setVisible(column < std::ssize(totals));
        if (column >= std::ssize(totals)) continue;
        const auto& [title, bytes, help] = totals[column];
        caption->setText(title);
        value->setAccessibleName(title);
        value->setText(bytes ? uiText(formatBytes(*bytes)) : u"unknown"_s);
        for (QLabel* label : {caption, value})
            label->setToolTip(bytes ? uiText(formatExactBytes(*bytes)) + u". "_s + help : help);
    }
}

void WhyPanel::showListings(const StepReport& report) {
    const bool hasTail = wholeArenaOf(report.scene->problem()) != nullptr;
    if (m_offered != report.offered || hasTail != (m_listing->count() > std::ssize(m_offered))) {
        m_offered = report.offered;
        m_listing->clear();
        for (const Listing listing : m_offered) m_listing->addItem(titleOf(listing));
        if (hasTail) m_listing->addItem(u"The tail, by operator"_s);
    }
    const bool showsTail = hasTail && m_wantsTail;
    const auto row = showsTail ? m_offered.end() : std::ranges::find(m_offered, report.listing);
    m_listing->setVisible(m_listing->count() > 1);
    m_listing->setCurrentIndex(static_cast<int>(row - m_offered.begin()));
    m_live->setVisible(!showsTail);
    m_tail->setVisible(showsTail);
}

}  // namespace stowage::ui
