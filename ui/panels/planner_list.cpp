#include "ui/panels/planner_list.h"

#include "ui/canvas/paint_helpers.h"
#include "ui/look/strings.h"

#include <QStyledItemDelegate>

namespace stowage::ui {
namespace {

constexpr int rowHeight = 38;

QString totalTextOf(const PlannerSummary& summary) {
    if (!summary.error.empty()) return u"cannot plan"_s;
    if (!summary.total) return u"…"_s;
    QString totalText = uiText(formatBytes(*summary.total));
    if (summary.buffers > 1 && !summary.exceeds) return totalText + uiText(" · {}", counted(summary.buffers, "buffer"));
    if (summary.faulty) return totalText + u" · faults"_s;
    if (summary.exceeds) return totalText + u" · over"_s;
    return summary.optimal ? totalText + u" · optimal"_s : totalText;
}

QColor inkOf(const PlannerSummary& summary, const Theme& theme) {
    if (!summary.current) return theme.disabled;
    if (summary.faulty || summary.exceeds || !summary.error.empty()) return theme.bad;
    return summary.optimal ? theme.good : theme.muted;
}

class PlannerDelegate : public QStyledItemDelegate {
public:
    PlannerDelegate(const Workbench& bench, QObject* parent) : QStyledItemDelegate(parent), m_bench(bench) {}

    QSize sizeHint(const QStyleOptionViewItem& /*option*/, const QModelIndex& /*index*/) const override {
        return {0, m_bench.theme().scaled(rowHeight)};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        const auto& summaries = m_bench.planJob.summaries();
        if (index.row() >= std::ssize(summaries)) return;
        const PlannerSummary& summary = summaries[index.row()];
        const Theme& theme = m_bench.theme();
        const bool chosen = summary.planner == m_bench.planJob.chosen();
        painter->save();
        paintRowBackground(*painter, option, chosen, theme);

        const QRectF area = QRectF(option.rect).adjusted(9, 3, -9, -7);
        QRectF line(area.topLeft(), QSizeF(area.width(), area.height() - 7));
        const QString totalText = totalTextOf(summary);
        painter->setFont(theme.smallFont);
        painter->setPen(inkOf(summary, theme));
        drawFitted(*painter, line, Qt::AlignRight, totalText);
        line.setWidth(line.width() - painter->fontMetrics().horizontalAdvance(totalText) - 6);
        painter->setFont(chosen ? theme.strongFont : theme.font);
        painter->setPen(theme.text);
        drawFitted(*painter, line, Qt::AlignLeft, uiText(summary.planner->title));
        paintBar(*painter, {area.left(), area.bottom() - 5, area.width(), 5}, summary);
        painter->restore();
    }

private:
    // The bar's full length stands for twice the lower bound. The part of a total above the bound is red.
    void paintBar(QPainter& painter, const QRectF& track, const PlannerSummary& summary) const {
        const Theme& theme = m_bench.theme();
        const auto fill = [&](double fraction, const QColor& colour) {
            painter.setBrush(colour);
            painter.drawRoundedRect(
                QRectF(track.topLeft(), QSizeF(track.width() * std::min(fraction, 1.0), track.height())), 2.5, 2.5);
        };
        painter.setPen(Qt::NoPen);
        fill(1, theme.track);
        const auto bound = static_cast<double>(m_bench.planJob.lowerBound());
        if (!summary.total || bound == 0) return;
        const double fraction = static_cast<double>(*summary.total) / bound / 2;
        if (!summary.current) painter.setOpacity(0.5);
        if (fraction > 0.5) fill(std::max(fraction, 0.51), mixed(theme.bad, theme.card, 0.5));
        fill(std::min(fraction, 0.5), mixed(theme.accent, theme.card, 0.35));
    }

    const Workbench& m_bench;
};

}  // namespace

PlannerList::PlannerList(Workbench& bench) : m_bench(bench) {
    setAccessibleName(u"Planners"_s);
    setItemDelegate(new PlannerDelegate(bench, this));
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Maximum);
    viewport()->setAttribute(Qt::WA_Hover);
    connect(&bench.planJob, &PlanJob::summariesChanged, this, &PlannerList::refresh);
    connect(&bench.appearance, &Appearance::changed, this, &QWidget::updateGeometry);
    connect(this, &QListWidget::currentRowChanged, this, [this](int row) {
        if (row >= 0) m_bench.session.choosePlanner(m_bench.planJob.summaries()[row].planner->id);
    });
}

QSize PlannerList::sizeHint() const {
    const int rows = count() > 0 ? count() : static_cast<int>(planners().size()) - 1;
    return {0, rows * m_bench.theme().scaled(rowHeight) + 2};
}

void PlannerList::refresh() {
    const QSignalBlocker blocker(this);
    const auto& summaries = m_bench.planJob.summaries();
    if (count() != std::ssize(summaries)) {
        clear();
        addItems(QStringList(std::ssize(summaries)));
        updateGeometry();
    }
    for (int row = 0; row < count(); ++row) {
        const PlannerSummary& summary = summaries[row];
        QString detail = uiText(summary.total ? formatExactBytes(*summary.total) : summary.error);
        if (summary.current) detail += u'\n' + QString::fromStdString(summary.claims);
        item(row)->setText(uiText(summary.planner->title));
        item(row)->setData(Qt::AccessibleDescriptionRole, totalTextOf(summary));
        item(row)->setToolTip(plainTip((asSentence(uiText(summary.planner->summary)) + u'\n' + detail).trimmed()));
        if (summary.planner == m_bench.planJob.chosen()) setCurrentRow(row);
    }
    viewport()->update();
}

}  // namespace stowage::ui
