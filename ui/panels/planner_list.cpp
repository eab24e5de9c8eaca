#include "ui/panels/planner_list.h"

#include "ui/canvas/brushwork.h"
#include "ui/look/strings.h"

#include <QStyledItemDelegate>

namespace stowage::ui {
namespace {

using Standing = Planning::Standing;

constexpr int rowHeight = 38;

QString figureOf(const Standing& standing) {
    if (!standing.error.empty()) return u"cannot plan"_s;
    if (!standing.total) return u"…"_s;
    QString figure = shown(formatBytes(*standing.total));
    if (standing.buffers > 1 && !standing.exceeds) return figure + shown(" · {}", counted(standing.buffers, "buffer"));
    if (standing.faulty) return figure + u" · faults"_s;
    if (standing.exceeds) return figure + u" · over"_s;
    return standing.optimal ? figure + u" · optimal"_s : figure;
}

QColor inkOf(const Standing& standing, const Theme& theme) {
    if (!standing.current) return theme.disabled;
    if (standing.faulty || standing.exceeds || !standing.error.empty()) return theme.bad;
    return standing.optimal ? theme.good : theme.muted;
}

class StandingDelegate : public QStyledItemDelegate {
public:
    StandingDelegate(const Workbench& bench, QObject* parent) : QStyledItemDelegate(parent), m_bench(bench) {}

    QSize sizeHint(const QStyleOptionViewItem& /*option*/, const QModelIndex& /*index*/) const override {
        return {0, m_bench.theme().scaled(rowHeight)};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        const auto& standings = m_bench.planning.standings();
        if (index.row() >= std::ssize(standings)) return;
        const Standing& standing = standings[index.row()];
        const Theme& theme = m_bench.theme();
        const bool chosen = standing.planner == m_bench.planning.chosen();
        painter->save();
        paintRowBacking(*painter, option, chosen, theme);

        const QRectF area = QRectF(option.rect).adjusted(9, 3, -9, -7);
        QRectF line(area.topLeft(), QSizeF(area.width(), area.height() - 7));
        const QString figure = figureOf(standing);
        painter->setFont(theme.smallFont);
        painter->setPen(inkOf(standing, theme));
        drawFitted(*painter, line, Qt::AlignRight, figure);
        line.setWidth(line.width() - painter->fontMetrics().horizontalAdvance(figure) - 6);
        painter->setFont(chosen ? theme.strongFont : theme.font);
        painter->setPen(theme.text);
        drawFitted(*painter, line, Qt::AlignLeft, shown(standing.planner->title));
        paintBar(*painter, {area.left(), area.bottom() - 5, area.width(), 5}, standing);
        painter->restore();
    }

private:
    // The lower bound reaches half way, so the bar is full when as much is wasted as is needed.
    void paintBar(QPainter& painter, const QRectF& track, const Standing& standing) const {
        const Theme& theme = m_bench.theme();
        const auto fill = [&](double share, const QColor& colour) {
            painter.setBrush(colour);
            painter.drawRoundedRect(
                QRectF(track.topLeft(), QSizeF(track.width() * std::min(share, 1.0), track.height())), 2.5, 2.5);
        };
        painter.setPen(Qt::NoPen);
        fill(1, theme.track);
        const auto bound = static_cast<double>(m_bench.planning.lowerBound());
        if (!standing.total || bound == 0) return;
        const double share = static_cast<double>(*standing.total) / bound / 2;
        if (!standing.current) painter.setOpacity(0.5);
        if (share > 0.5) fill(std::max(share, 0.51), mixed(theme.bad, theme.card, 0.5));
        fill(std::min(share, 0.5), mixed(theme.accent, theme.card, 0.35));
    }

    const Workbench& m_bench;
};

}  // namespace

PlannerList::PlannerList(Workbench& bench) : m_bench(bench) {
    setAccessibleName(u"Planners"_s);
    setItemDelegate(new StandingDelegate(bench, this));
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Maximum);
    viewport()->setAttribute(Qt::WA_Hover);
    connect(&bench.planning, &Planning::standingsChanged, this, &PlannerList::refresh);
    connect(&bench.appearance, &Appearance::changed, this, &QWidget::updateGeometry);
    connect(this, &QListWidget::currentRowChanged, this, [this](int row) {
        if (row >= 0) m_bench.session.choosePlanner(m_bench.planning.standings()[row].planner->id);
    });
}

QSize PlannerList::sizeHint() const {
    const int rows = count() > 0 ? count() : static_cast<int>(planners().size()) - 1;
    return {0, rows * m_bench.theme().scaled(rowHeight) + 2};
}

void PlannerList::refresh() {
    const QSignalBlocker blocker(this);
    const auto& standings = m_bench.planning.standings();
    if (count() != std::ssize(standings)) {
        clear();
        addItems(QStringList(std::ssize(standings)));
        updateGeometry();
    }
    for (int row = 0; row < count(); ++row) {
        const Standing& standing = standings[row];
        const QString detail = shown(standing.total ? formatExactBytes(*standing.total) : standing.error);
        item(row)->setText(shown(standing.planner->title));
        item(row)->setData(Qt::AccessibleDescriptionRole, figureOf(standing));
        item(row)->setToolTip(plainTip((asSentence(shown(standing.planner->summary)) + u'\n' + detail).trimmed()));
        if (standing.planner == m_bench.planning.chosen()) setCurrentRow(row);
    }
    viewport()->update();
}

}  // namespace stowage::ui
