#include "ui/panels/left_out_table.h"

#include "core/model/shape.h"
#include "ui/look/strings.h"

namespace stowage::ui {
namespace {

constexpr Keywords<Omission, 6> reasons{{"constant: stays with the weights", "state: kept between runs",
                                         "in the caller's memory", "no operator uses it", "lives inside a fused kernel",
                                         "its size is not known"}};

class LeftOutModel : public QAbstractTableModel {
public:
    LeftOutModel(const Planning& planning, QObject* parent) : QAbstractTableModel(parent) {
        connect(&planning, &Planning::sceneChanged, this, [this, &planning] {
            if (planning.scene() == m_scene) return;
            beginResetModel();
            m_scene = planning.scene();
            m_rows = m_scene ? m_scene->problem().leftOut : std::vector<LeftOut>();
            std::ranges::stable_partition(m_rows,
                                          [](const LeftOut& entry) { return entry.reason == Omission::UnknownSize; });
            endResetModel();
        });
    }

    TensorId tensorAt(int row) const { return m_rows[row].tensor; }

    int rowCount(const QModelIndex& parent) const override {
        return parent.isValid() ? 0 : static_cast<int>(m_rows.size());
    }

    int columnCount(const QModelIndex& parent) const override {
        return parent.isValid() ? 0 : static_cast<int>(titles.size());
    }

    QVariant data(const QModelIndex& index, int role) const override {
        if (!index.isValid()) return {};
        if (role == Qt::TextAlignmentRole) return alignmentOf(index.column());
        if (role != Qt::DisplayRole && role != Qt::ToolTipRole) return {};
        const auto [id, reason] = m_rows[index.row()];
        const Tensor& tensor = m_scene->problem().document.tensors[id];
        const auto size = sizeOf(tensor);
        const std::string& cause = tensor.details->unknownBecause;
        const std::array<std::string, titles.size()> cells{
            tensor.name, size ? formatBytesLosslessly(*size) : "?", formatShape(*tensor.details),
            reason == Omission::UnknownSize && !cause.empty() ? cause : std::string(reasons[reason])};
        const QString text = shown(cells[index.column()]);
        return role == Qt::DisplayRole ? text : plainTip(text);
    }

    QVariant headerData(int section, Qt::Orientation orientation, int role) const override {
        if (orientation != Qt::Horizontal) return {};
        if (role == Qt::TextAlignmentRole) return alignmentOf(section);
        return role == Qt::DisplayRole ? QVariant(shown(titles[section])) : QVariant();
    }

private:
    static constexpr std::array<std::string_view, 4> titles{"Name", "Size", "Shape", "Reason"};

    static int alignmentOf(int column) {
        return static_cast<int>((column == 1 ? Qt::AlignRight : Qt::AlignLeft) | Qt::AlignVCenter);
    }

    ScenePtr m_scene;
    std::vector<LeftOut> m_rows;
};

}  // namespace

LeftOutTable::LeftOutTable(Workbench& bench) : PlainTable(bench.appearance) {
    setAccessibleName(u"Left out"_s);
    auto* rows = new LeftOutModel(bench.planning, this);
    setUp(rows, {90, 170, 440});
    setSelectionMode(SingleSelection);
    connect(selectionModel(), &QItemSelectionModel::selectionChanged, this, [rows, &bench](const QItemSelection& now) {
        if (!now.isEmpty()) bench.selection.set({rows->tensorAt(now.front().top())});
    });
    connect(this, &QTableView::activated, this, &LeftOutTable::editRequested);
}

void LeftOutTable::editFirst() {
    clearSelection();
    setCurrentIndex(model()->index(0, 0));
    Q_EMIT editRequested();
}

}  // namespace stowage::ui
