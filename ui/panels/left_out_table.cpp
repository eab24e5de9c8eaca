#include "ui/panels/left_out_table.h"

#include "core/model/shape.h"
#include "ui/look/strings.h"

namespace stowage::ui {
namespace {

constexpr Keywords<OmissionReason, 6> reasons{{"constant: stays with the weights", "state: kept between runs",
                                               "in the caller's memory", "no operator uses it",
                                               "lives inside a fused kernel", "its size is not known"}};

class LeftOutModel : public PlainModel {
public:
    LeftOutModel(const Planning& planning, QObject* parent)
        : PlainModel({{"Name"}, {"Size", true}, {"Shape"}, {"Reason"}}, parent) {
        connect(&planning, &Planning::sceneChanged, this, [this, &planning] {
            if (planning.scene() == m_scene) return;
            beginResetModel();
            m_scene = planning.scene();
            m_rows = m_scene ? m_scene->problem().leftOut : std::vector<LeftOut>();
            std::ranges::stable_partition(
                m_rows, [](const LeftOut& entry) { return entry.reason == OmissionReason::UnknownSize; });
            endResetModel();
        });
    }

    TensorId tensorAt(int row) const { return m_rows[row].tensor; }

    int rowCount(const QModelIndex& parent) const override {
        return parent.isValid() ? 0 : static_cast<int>(m_rows.size());
    }

private:
    QVariant cell(int row, int column, int role) const override {
        if (role != Qt::DisplayRole && role != Qt::ToolTipRole) return {};
        const auto [id, reason] = m_rows[row];
        const Tensor& tensor = m_scene->problem().graph.tensors[id];
        const auto size = sizeOf(tensor);
        const std::string& cause = tensor.details->unknownBecause;
        const std::array<std::string, 4> cells{
            tensor.name, size ? formatBytesLosslessly(*size) : "?", formatShape(*tensor.details),
            reason == OmissionReason::UnknownSize && !cause.empty() ? cause : std::string(reasons[reason])};
        const QString text = shown(cells[column]);
        return role == Qt::DisplayRole ? text : plainTip(text);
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
