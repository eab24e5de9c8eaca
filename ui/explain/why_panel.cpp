#include "ui/explain/why_panel.h"

#include "core/base/typed_number.h"
#include "ui/explain/share_list.h"
#include "ui/look/strings.h"
#include "ui/look/value_edit.h"
#include "ui/look/widgets.h"

#include <QComboBox>
#include <QGridLayout>

namespace stowage::ui {
namespace {

constexpr int figureCount = 4;

struct StatedFigure {
    QString caption;
    std::optional<Bytes> bytes;
    QString help;
};

std::vector<StatedFigure> figuresOf(const Explanation& explanation) {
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
            {u"Holes"_s, explanation.holes, u"The rest of the arena, unused at this step."_s}};
}

QString titleOf(Listing listing) {
    constexpr Keywords<GroupBy, 4> nouns{{"tensor", "operator", "module", "source line"}};
    return listing ? shown("Live, by {}", nouns[*listing]) : u"Blocks that split the free space"_s;
}

QString footerOf(const Account& account) {
    QStringList sentences{shown(describeNextPeaks(account.scene->problem(), account.overview))};
    if (const auto& leaks = account.overview.leaks; !leaks.empty()) {
        sentences << shown("{}{}.", describe(leaks.front()),
                           leaks.size() > 1 ? "; so do " + counted(leaks.size() - 1, "more line") : "");
    }
    return sentences.join(u'\n');
}

}  // namespace

WhyPanel::WhyPanel(Workbench& bench)
    : m_bench(bench),
      m_title(new ElidedLabel(u"heading"_s)),
      m_step(new ValueEdit(u"Step"_s, [this](const QString& text) { return goTo(text); })),
      m_figures(new QGridLayout),
      m_blame(makeWrappingLabel({}, u"small"_s)),
      m_listing(makeComboBox(u"List"_s)),
      m_footer(makeWrappingLabel({}, u"caption"_s)) {
    setAccessibleName(u"Why"_s);
    setKind(this, u"fields"_s);
    m_step->setFixedWidth(68);
    m_step->setToolTip(u"Type a step, or click the plan's background. P goes back to the peak."_s);
    m_blame->setAccessibleName(u"Blame"_s);
    m_footer->setAccessibleName(u"Other peaks"_s);
    setKind(m_listing, u"flat"_s);

    auto* heading = new QHBoxLayout;
    heading->addWidget(m_title, 1);
    heading->addWidget(m_step);
    m_figures->setVerticalSpacing(0);
    for (int column = 0; column < figureCount; ++column) {
        m_figures->addWidget(makeLabel({}, u"caption"_s), 0, column);
        m_figures->addWidget(makeLabel({}, u"small"_s), 1, column);
    }
    auto* top = new QVBoxLayout;
    top->setContentsMargins(9, 6, 9, 0);
    top->setSpacing(6);
    top->addLayout(heading);
    top->addLayout(m_figures);
    top->addWidget(m_blame);
    m_footer->setContentsMargins(9, 0, 9, 5);

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(3);
    layout->addLayout(top);
    layout->addWidget(m_listing, 0, Qt::AlignLeft);
    layout->addWidget(new ShareList(bench), 1);
    layout->addWidget(m_footer);

    connect(m_step, &ValueEdit::finished, this, &WhyPanel::finished);
    connect(m_listing, &QComboBox::activated, this, [this](int row) { m_bench.explaining.setListing(m_offered[row]); });
    connect(&bench.explaining, &Explaining::accountChanged, this, &WhyPanel::refresh);
    refresh();
}

void WhyPanel::editStep() {
    m_step->setFocus();
    m_step->selectAll();
}

Status WhyPanel::goTo(const QString& text) {
    return parseWholeNumber(text.toStdString()).and_then([this](Step step) -> Status {
        const Lifetime steps = plannedSteps(m_bench.explaining.account()->scene->problem());
        if (!steps.contains(step)) return fail("the plan has only {}", formatSteps(steps));
        m_bench.explaining.setStep(step);
        Q_EMIT stepRequested(step);
        return {};
    });
}

void WhyPanel::refresh() {
    const auto& account = m_bench.explaining.account();
    for (QWidget* part : findChildren<QWidget*>(Qt::FindDirectChildrenOnly)) part->setVisible(account != nullptr);
    if (!account) return;

    const Explanation& explanation = account->explanation;
    m_title->setText(explanation.failure ? u"Out of memory at step"_s
                                         : shown("Why {} at step", formatBytes(explanation.liveBytes())));
    m_step->setValue(QString::number(explanation.step));
    showFigures(explanation);
    m_blame->setVisible(explanation.diagnosis.has_value());
    if (explanation.diagnosis) m_blame->setText(shown(explanation.diagnosis->reason));
    m_blame->setMargin(explanation.failure ? 5 : 0);
    setKind(m_blame, explanation.failure ? u"alarm"_s : u"small"_s);
    showListings(*account);
    m_footer->setText(footerOf(*account));
}

void WhyPanel::showFigures(const Explanation& explanation) {
    const std::vector<StatedFigure> figures = figuresOf(explanation);
    for (int column = 0; column < figureCount; ++column) {
        auto* caption = static_cast<QLabel*>(m_figures->itemAtPosition(0, column)->widget());
        auto* value = static_cast<QLabel*>(m_figures->itemAtPosition(1, column)->widget());
        for (QLabel* label : {caption, value}) label->setVisible(column < std::ssize(figures));
        if (column >= std::ssize(figures)) continue;
        const auto& [title, bytes, help] = figures[column];
        caption->setText(title);
        value->setAccessibleName(title);
        value->setText(bytes ? shown(formatBytes(*bytes)) : u"unknown"_s);
        for (QLabel* label : {caption, value})
            label->setToolTip(bytes ? shown(formatExactBytes(*bytes)) + u". "_s + help : help);
    }
}

void WhyPanel::showListings(const Account& account) {
    if (m_offered != account.offered) {
        m_offered = account.offered;
        m_listing->clear();
        for (const Listing listing : m_offered) m_listing->addItem(titleOf(listing));
    }
    m_listing->setVisible(m_offered.size() > 1);
    m_listing->setCurrentIndex(static_cast<int>(std::ranges::find(m_offered, account.listing) - m_offered.begin()));
}

}  // namespace stowage::ui
