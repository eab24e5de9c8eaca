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
            endResetModel();
        });
    }

    int rowCount(const QModelIndex& parent) const override {
        return parent.isValid() || !m_scene ? 0 : static_cast<int>(m_scene->problem().leftOut.size());
    }

    int columnCount(const QModelIndex& parent) const override {
        return parent.isValid() ? 0 : static_cast<int>(titles.size());
    }

    QVariant data(const QModelIndex& index, int role) const override {
        if (!index.isValid()) return {};
        if (role == Qt::TextAlignmentRole) return alignmentOf(index.column());
        if (role != Qt::DisplayRole && role != Qt::ToolTipRole) return {};
        const auto [id, reason] = m_scene->problem().leftOut[index.row()];
        const Tensor& tensor = m_scene->problem().document.tensors[id];
        const auto size = sizeOf(tensor);
        const std::array<std::string, titles.size()> cells{tensor.name, size ? formatBytesLosslessly(*size) : "?",
                                                           formatShape(*tensor.details), std::string(reasons[reason])};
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
};

}  // namespace

LeftOutTable::LeftOutTable(Workbench& bench) : PlainTable(bench.appearance) {
    setAccessibleName(u"Left out"_s);
    setUp(new LeftOutModel(bench.planning, this), {120, 190, 240});
}

}  // namespace stowage::ui
