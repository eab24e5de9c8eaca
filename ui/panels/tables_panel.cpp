#include "ui/panels/tables_panel.h"

#include "core/analysis/caveats.h"
#include "ui/look/widgets.h"
#include "ui/panels/left_out_table.h"

#include <QBoxLayout>
#include <QStackedWidget>
#include <QTabBar>

namespace stowage::ui {

TablesPanel::TablesPanel(Workbench& bench) : m_tensors(new TensorTable(bench)) {
    QTabBar* tabs = makeTabBar(u"Tables"_s);
    const int tensorsTab = tabs->addTab(u"Tensors"_s);

    auto* leftOut = new ElidedLabel(u"muted"_s);
    leftOut->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    auto* pages = new QStackedWidget;
    pages->addWidget(m_tensors);
    pages->addWidget(new LeftOutTable(bench));

    auto* top = new QHBoxLayout;
    top->setContentsMargins(0, 0, 12, 0);
    top->addWidget(tabs);
    top->addWidget(leftOut, 1);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addLayout(top);
    layout->addWidget(pages);

    connect(tabs, &QTabBar::currentChanged, pages, &QStackedWidget::setCurrentIndex);
    connect(&bench.selection, &Selection::changed, tabs, [=] { tabs->setCurrentIndex(tensorsTab); });
    connect(&bench.planning, &Planning::sceneChanged, this, [=, &bench] {
        const ScenePtr& scene = bench.planning.scene();
        const std::string omitted = scene ? describeLeftOut(scene->problem()) : "";
        if (omitted.empty()) tabs->removeTab(tensorsTab + 1);
        if (!omitted.empty() && tabs->count() == 1) tabs->addTab(u"Left out"_s);
        leftOut->setText(omitted.empty() ? QString() : shown("Left out: {}", omitted));
    });
}

}  // namespace stowage::ui
