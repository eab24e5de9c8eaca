#include "ui/panels/tables_panel.h"

#include "core/model/shape.h"
#include "core/verify/caveats.h"
#include "ui/look/layouts.h"
#include "ui/look/widgets.h"

#include <QStackedWidget>
#include <QTabBar>
#include <QToolButton>

namespace stowage::ui {
namespace {

constexpr Keywords<OmissionReason, 6> reasons{{"constant: stays with the weights", "state: kept between runs",
                                               "in the caller's memory", "no operator uses it",
                                               "lives inside a fused kernel", "its size is not known"}};

// Lists the tensors that have no place in the plan, each with the reason. Those of unknown size come first.
class LeftOutModel : public PlainModel {
public:
    LeftOutModel(const PlanJob& planJob, QObject* parent)
        : PlainModel({{"Name"}, {"Size", true}, {"Shape"}, {"Reason"}}, parent) {
        connect(&planJob, &PlanJob::sceneChanged, this, [this, &planJob] {
            if (planJob.scene() == m_scene) return;
            beginResetModel();
            m_scene = planJob.scene();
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
        const QString text = uiText(cells[column]);
        return role == Qt::DisplayRole ? text : plainTip(text);
    }

    ScenePtr m_scene;
    std::vector<LeftOut> m_rows;
};

PlainTable* makeLeftOutTable(Workbench& bench) {
    auto* table = new PlainTable(bench.appearance);
    auto* rows = new LeftOutModel(bench.planJob, table);
    table->setAccessibleName(u"Left out"_s);
    table->setUp(rows, {90, 170, 440});
    table->setSelectionMode(QTableView::SingleSelection);
    const auto select = [rows, &bench](const QItemSelection& now) {
        if (!now.isEmpty()) bench.selection.set({rows->tensorAt(now.front().top())});
    };
    QObject::connect(table->selectionModel(), &QItemSelectionModel::selectionChanged, table, select);
    return table;
}

}  // namespace

TablesPanel::TablesPanel(Workbench& bench) : m_tensors(new TensorTable(bench)) {
    QTabBar* tabs = makeTabBar(u"Tables"_s);
    const int tensorsTab = tabs->addTab(u"Tensors"_s);

    auto* leftOut = new ElidedLabel(u"muted"_s);
    leftOut->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    auto* pages = new QStackedWidget;
    pages->addWidget(m_tensors);
    PlainTable* leftOutTable = makeLeftOutTable(bench);
    pages->addWidget(leftOutTable);
    m_giveSize = [=, this] {
        tabs->setCurrentIndex(tensorsTab + 1);
        leftOutTable->clearSelection();
        leftOutTable->setCurrentIndex(leftOutTable->model()->index(0, 0));
        Q_EMIT sizeRequested();
    };
    QToolButton* giveButton = makeButton(
        u"Give a size…"_s, u"To the first tensor of unknown size. Those after it may then follow"_s, m_giveSize);
    giveButton->setAccessibleName(u"Give a size"_s);
    giveButton->hide();

    auto* top =
        makeRow({tabs, {leftOut, 1}, Gap{gutter}, {giveButton, 0, Qt::AlignVCenter}}, {.margins = {0, 0, 12, 0}});
    setLayout(makeColumn({top, pages}, {.spacing = 0}));

    connect(tabs, &QTabBar::currentChanged, pages, &QStackedWidget::setCurrentIndex);
    connect(&bench.selection, &Selection::changed, tabs, [=, &bench] {
        const ScenePtr& scene = bench.planJob.scene();
        const auto current = bench.selection.current();
        if (!scene || !current || findItem(scene->problem(), *current)) tabs->setCurrentIndex(tensorsTab);
    });
    connect(leftOutTable, &QTableView::activated, this, &TablesPanel::sizeRequested);
    connect(&bench.planJob, &PlanJob::sceneChanged, this, [=, &bench] {
        const ScenePtr& scene = bench.planJob.scene();
        const std::string omitted = scene ? describeLeftOut(scene->problem()) : "";
        if (omitted.empty()) tabs->removeTab(tensorsTab + 1);
        if (!omitted.empty() && tabs->count() == 1) tabs->addTab(u"Left out"_s);
        giveButton->setVisible(scene && !isComplete(scene->problem()));
        leftOut->setText(omitted.empty() ? QString() : uiText("Left out: {}", omitted));
    });
}

}  // namespace stowage::ui
