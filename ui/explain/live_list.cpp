#include "ui/explain/live_list.h"

#include "ui/canvas/paint_helpers.h"
#include "ui/explain/share_row.h"
#include "ui/look/strings.h"
#include "ui/scene/properties.h"

#include <QPainter>
#include <QStyledItemDelegate>

namespace stowage::ui {
namespace {

QString sizeTextOf(const StepReport& report, const LiveGroup& group) {
    return uiText("{} · {}", formatBytes(group.size), formatPercent(group.size, report.explanation.liveBytes()));
}

class LiveGroupModel : public QAbstractListModel {
public:
    LiveGroupModel(const ExplanationJob& explanationJob, QObject* parent) : QAbstractListModel(parent) {
        connect(&explanationJob, &ExplanationJob::reportChanged, this,
                [this, &explanationJob] { take(explanationJob.report()); });
    }

    const StepReport& report() const { return *m_report; }

    int rowCount(const QModelIndex& parent) const override { return parent.isValid() ? 0 : countOf(m_report); }

    QVariant data(const QModelIndex& index, int role) const override {
        if (!index.isValid()) return {};
        const LiveGroup& group = m_report->groups[index.row()];
        const auto reason = [&] { return uiText(describe(m_report->scene->problem(), group)); };
        switch (role) {
        case Qt::DisplayRole: return uiText(group.label);
        case Qt::AccessibleDescriptionRole: return sizeTextOf(*m_report, group) + u", "_s + reason();
        case Qt::ToolTipRole:
            return plainTip(uiText(group.label) + u'\n' + uiText(formatBytesInFull(group.size)) + u'\n' + reason());
        default: return {};
        }
    }

private:
    static int countOf(const std::shared_ptr<const StepReport>& report) {
        return report ? static_cast<int>(report->groups.size()) : 0;
    }

    // While the rows stay the same in number they are only updated, so that the view keeps its place.
    void take(const std::shared_ptr<const StepReport>& report) {
        const int count = countOf(report);
        if (count > 0 && count == countOf(m_report)) {
            m_report = report;
            Q_EMIT dataChanged(index(0), index(count - 1));
            return;
        }
        beginResetModel();
        m_report = report;
        endResetModel();
    }

    std::shared_ptr<const StepReport> m_report;
};

class LiveGroupDelegate : public QStyledItemDelegate {
public:
    LiveGroupDelegate(const Workbench& bench, LiveGroupModel* model)
        : QStyledItemDelegate(model), m_bench(bench), m_model(*model) {}

    QSize sizeHint(const QStyleOptionViewItem& /*option*/, const QModelIndex& /*index*/) const override {
        return {0, m_bench.theme().scaled(shareRowHeight)};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        const Theme& theme = m_bench.theme();
        const StepReport& report = m_model.report();
        const Problem& problem = report.scene->problem();
        const LiveGroup& group = report.groups[index.row()];
        const ItemId first = group.members.front().item;
        const bool selected = m_bench.selection.contains(problem.items[first].origin) &&
                              m_bench.selection.contains(problem.items[group.members.back().item].origin);
        const auto name = [&](double width) {
            const bool isOneTensor = report.listing == GroupBy::Tensor && group.label == nameOf(problem, first);
            return isOneTensor ? fittedName(QFontMetricsF(theme.font), uiText(report.scene->labelOf(first)), width)
                               : uiText(group.label);
        };
        const Colouring& colouring = report.scene->colouring();
        const QColor colour = colourOf(colouring.legend[colouring.entries[first]].swatch, theme);
        const double part = static_cast<double>(group.size) / static_cast<double>(report.explanation.liveBytes());
        paintShareRow(*painter, option,
                      {name, sizeTextOf(report, group), uiText(describe(problem, group)), {{part, colour}}, selected},
                      theme);
    }

private:
    const Workbench& m_bench;
    const LiveGroupModel& m_model;
};

}  // namespace

LiveList::LiveList(Workbench& bench) : m_bench(bench) {
    auto* groups = new LiveGroupModel(bench.explanationJob, this);
    setAccessibleName(u"Live here"_s);
    setModel(groups);
    setItemDelegate(new LiveGroupDelegate(bench, groups));
    setUniformItemSizes(true);
    setVerticalScrollMode(ScrollPerPixel);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    viewport()->setAttribute(Qt::WA_Hover);
    connect(this, &QListView::clicked, this, &LiveList::selectMembers);
    connect(this, &QListView::activated, this, &LiveList::selectMembers);
    connect(&bench.selection, &Selection::changed, viewport(), qOverload<>(&QWidget::update));
    connect(&bench.appearance, &Appearance::changed, this, &QListView::doItemsLayout);
}

QSize LiveList::minimumSizeHint() const {
    return {0, m_bench.theme().scaled(shareRowHeight)};
}

void LiveList::selectMembers(const QModelIndex& index) {
    const StepReport& report = *m_bench.explanationJob.report();
    std::vector<ItemId> items;
    for (const LiveBlock& block : report.groups[index.row()].members) items.push_back(block.item);
    m_bench.selection.setItems(report.scene->problem(), items);
}

}  // namespace stowage::ui
