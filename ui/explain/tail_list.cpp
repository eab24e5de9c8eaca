#include "ui/explain/tail_list.h"

#include "core/verify/runtime_claims.h"
#include "ui/canvas/tail_painter.h"
#include "ui/explain/share_row.h"
#include "ui/look/strings.h"

#include <QStandardItemModel>
#include <QStyledItemDelegate>

namespace stowage::ui {
namespace {

// The bars are scaled to the first row, since a tail is usually spread over many operators.
class TailDelegate : public QStyledItemDelegate {
public:
    TailDelegate(const Workbench& bench, const std::vector<TailOwner>& owners, QObject* parent)
        : QStyledItemDelegate(parent), m_bench(bench), m_owners(owners) {}

    QSize sizeHint(const QStyleOptionViewItem& /*option*/, const QModelIndex& /*index*/) const override {
        return {0, m_bench.theme().scaled(shareRowHeight)};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        constexpr double longestBar = 0.9;
        const TailOwner& owner = m_owners[index.row()];
        const auto largest = static_cast<double>(m_owners.front().tail.total());
        ShareRow row{.name = [&](double /*width*/) { return uiText(owner.name); },
                     .size = uiText(formatBytes(owner.tail.total())),
                     .isSelected = option.state.testFlag(QStyle::State_Selected)};
        const TailUse main = std::ranges::max(tailUses, {}, [&](TailUse use) { return owner.tail[use]; });
        row.detail = uiText("{}{}", owner.tail[main] < owner.tail.total() ? "mostly " : "", tailUseTitles[main]);
        for (const TailUse use : tailUses) {
            if (owner.tail[use] > 0)
                row.bar.emplace_back(longestBar * static_cast<double>(owner.tail[use]) / largest,
                                     colourOf(use, m_bench.theme()));
        }
        paintShareRow(*painter, option, row, m_bench.theme());
    }

private:
    const Workbench& m_bench;
    const std::vector<TailOwner>& m_owners;
};

}  // namespace

TailList::TailList(Workbench& bench) : m_bench(bench), m_rows(new QStandardItemModel(this)) {
    setAccessibleName(u"Tail"_s);
    setModel(m_rows);
    setItemDelegate(new TailDelegate(bench, m_owners, this));
    setEditTriggers(NoEditTriggers);
    setUniformItemSizes(true);
    setVerticalScrollMode(ScrollPerPixel);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    viewport()->setAttribute(Qt::WA_Hover);

    connect(this, &QListView::clicked, this, &TailList::choose);
    connect(this, &QListView::activated, this, &TailList::choose);
    connect(&bench.explanationJob, &ExplanationJob::reportChanged, this, &TailList::refresh);
    connect(&bench.appearance, &Appearance::changed, this, &QListView::doItemsLayout);
}

QSize TailList::minimumSizeHint() const {
    return {0, m_bench.theme().scaled(shareRowHeight)};
}

// The rows stay as they are while only the step or the plan changes, so that the view keeps its place.
void TailList::refresh() {
    constexpr std::size_t mostRows = 200;
    const auto& report = m_bench.explanationJob.report();
    const RuntimeNeeds* needs = report ? wholeArenaOf(report->scene->problem()) : nullptr;
    std::vector<TailOwner> owners = needs ? rankTail(*needs) : std::vector<TailOwner>();
    owners.resize(std::min(owners.size(), mostRows));
    if (owners == m_owners) return;
    m_rows->clear();
    m_owners = std::move(owners);
    for (const TailOwner& owner : m_owners) {
        auto* item = new QStandardItem(uiText(owner.name));
        item->setAccessibleDescription(uiText(describeTail(owner.tail)));
        item->setToolTip(plainTip(uiText("{}\n{}", owner.name, describeTail(owner.tail))));
        m_rows->appendRow(item);
    }
}

void TailList::choose(const QModelIndex& index) {
    const TensorGraph& graph = m_bench.explanationJob.report()->scene->problem().graph;
    for (const OpId id : graph.ops.ids()) {
        if (graph.ops[id].name == m_owners[index.row()].name) Q_EMIT stepChosen(stepOf(id));
    }
}

}  // namespace stowage::ui
