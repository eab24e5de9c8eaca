#include "ui/panels/tensor_model.h"

#include "ui/canvas/paint_helpers.h"
#include "ui/look/strings.h"
#include "ui/scene/properties.h"

namespace stowage::ui {
namespace {

bool isAtPeak(const Problem& problem, ItemId item) {
    return isLiveAt(problem.items[item], problem.live.peakStep);
}

std::int64_t numberIn(const Scene& scene, ItemId item, int column) {
    const Problem& problem = scene.problem();
    switch (column) {
    case TensorModel::Size: return problem.items[item].size;
    case TensorModel::First: return problem.items[item].life.first;
    case TensorModel::Last: return problem.items[item].life.last;
    case TensorModel::Offset: return scene.solution().placementOf(item).offset;
    case TensorModel::Pool: return static_cast<std::int64_t>(scene.solution().placementOf(item).arena);
    case TensorModel::MadeBy: return producerOf(problem, item) ? stepOf(*producerOf(problem, item)) : -1;
    default: return isAtPeak(problem, item) ? -problem.items[item].size : 0;
    }
}

template <class KeyOf>
void sortByKey(std::vector<ItemId>& items, Qt::SortOrder order, KeyOf keyOf) {
    std::vector<std::pair<std::invoke_result_t<KeyOf, ItemId>, ItemId>> keyed;
    keyed.reserve(items.size());
    for (const ItemId item : items) keyed.emplace_back(keyOf(item), item);
    std::ranges::sort(keyed);
    if (order == Qt::DescendingOrder) std::ranges::reverse(keyed);
    std::ranges::transform(keyed, items.begin(), [](const auto& entry) { return entry.second; });
}

// A negative column stands for the order of the document.
std::vector<ItemId> sortedItems(const Scene& scene, int column, Qt::SortOrder order) {
    const Problem& problem = scene.problem();
    std::vector<ItemId> items;
    items.reserve(problem.items.size());
    for (const ItemId item : problem.items.ids()) items.push_back(item);
    if (column == TensorModel::Name) {
        sortByKey(items, order, [&](ItemId item) { return nameOf(problem, item); });
    } else if (column >= 0) {
        sortByKey(items, order, [&](ItemId item) { return numberIn(scene, item, column); });
    }
    return items;
}

}  // namespace

TensorModel::TensorModel(Workbench& bench, QObject* parent)
    : PlainModel({{"Name"},
                  {"Size", true},
                  {"First", true},
                  {"Last", true},
                  {"Offset", true},
                  {"Pool"},
                  {"Made by"},
                  {"At peak"}},
                 parent),
      m_bench(bench) {
    connect(&bench.planJob, &PlanJob::sceneChanged, this, &TensorModel::refresh);
    // Drawing the rows costs nearly as much as drawing the plan, which goes first.
    m_redraw.setSingleShot(true);
    m_redraw.setInterval(40);
    connect(&m_redraw, &QTimer::timeout, this, &TensorModel::redraw);
    bench.activities.push_back(&m_sorting);
}

int TensorModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(m_items.size());
}

QString TensorModel::textOf(ItemId item, int column) const {
    const Problem& problem = m_scene->problem();
    const Tensor* tensor = tensorOf(problem, item);
    const auto producer = producerOf(problem, item);
    switch (column) {
    case Name: return uiText(nameOf(problem, item));
    case Size: return uiText(formatBytesLosslessly(numberIn(*m_scene, item, column)));
    case Offset:
        return uiText("{}{}", tensor && tensor->pin ? "pinned · " : "",
                      formatBytesLosslessly(numberIn(*m_scene, item, column)));
    case Pool: return uiText(problem.document.pools[problem.blocks[problem.items[item].block].pool]);
    case MadeBy: return producer ? uiText(describeOp(problem.graph, *producer)) : QString();
    case AtPeak: return isAtPeak(problem, item) ? u"●"_s : QString();
    default: return QString::number(numberIn(*m_scene, item, column));
    }
}

// The view would cut out the middle of a long name, which is often where it differs from the next.
QString TensorModel::shownNameOf(ItemId item) const {
    const QFontMetricsF metrics(m_bench.theme().font);
    const double room = m_nameWidth - m_bench.theme().scaled(24);
    const QString name = textOf(item, Name);
    return metrics.horizontalAdvance(name) <= room ? name : fittedName(metrics, uiText(m_scene->labelOf(item)), room);
}

QVariant TensorModel::cell(int row, int column, int role) const {
    const ItemId item = itemAt(row);
    switch (role) {
    case Qt::DisplayRole: return column == Name ? shownNameOf(item) : textOf(item, column);
    case Qt::AccessibleTextRole: return textOf(item, column);
    case Qt::ForegroundRole: {
        const bool marked = m_scene->isFaulty(item) || m_scene->problem().items[item].whatIf;
        return marked ? QVariant(m_bench.theme().bad) : QVariant();
    }
    case Qt::ToolTipRole:
        if (column == Size || column == Offset) return uiText(formatBytesInFull(numberIn(*m_scene, item, column)));
        return column == Name || column == MadeBy ? QVariant(plainTip(textOf(item, column))) : QVariant();
    default: return {};
    }
}

Qt::ItemFlags TensorModel::flags(const QModelIndex& index) const {
    return QAbstractTableModel::flags(index).setFlag(Qt::ItemIsEditable, index.isValid() && index.column() <= Offset);
}

void TensorModel::sort(int column, Qt::SortOrder order) {
    m_sortColumn = column;
    m_sortOrder = order;
    arrange();
    redraw();
    Q_EMIT refreshed();
}

// While the rows stay the same in number they are only updated, so that the view keeps its place.
void TensorModel::refresh() {
    const ScenePtr& scene = m_bench.planJob.scene();
    if (scene == m_scene) return;
    const bool sameCount = scene && !m_items.empty() && scene->problem().items.size() == m_items.size();
    if (!sameCount) beginResetModel();
    m_scene = scene;
    arrange();
    if (sameCount) {
        if (!m_redraw.isActive()) m_redraw.start();
    } else {
        endResetModel();
    }
    Q_EMIT refreshed();
}

void TensorModel::arrange() {
    constexpr std::size_t mostSortedAtOnce = 5000;  // These take far less than a frame, which spares a flicker.
    m_sorting.cancel();
    if (!m_scene) {
        setOrder({});
        return;
    }
    const std::size_t count = m_scene->problem().items.size();
    if (m_sortColumn < 0 || count <= mostSortedAtOnce) {
        setOrder(sortedItems(*m_scene, m_sortColumn, m_sortOrder));
        return;
    }
    if (count != m_items.size()) setOrder(sortedItems(*m_scene, -1, m_sortOrder));
    m_sorting.start(u"Sorting"_s, [this, scene = m_scene, column = m_sortColumn, order = m_sortOrder](const Job& job) {
        job.post([this, items = sortedItems(*scene, column, order)] {
            setOrder(items);
            redraw();
            Q_EMIT refreshed();
        });
    });
}

void TensorModel::redraw() {
    if (!m_items.empty()) Q_EMIT dataChanged(index(0, 0), index(rowCount() - 1, ColumnCount - 1));
}

void TensorModel::setOrder(std::vector<ItemId> items) {
    m_items = std::move(items);
    m_rows.resize(m_items.size());
    for (int row = 0; row < rowCount(); ++row) m_rows[itemAt(row)] = row;
}

}  // namespace stowage::ui
