#include "ui/panels/tables_panel.h"

#include "core/verify/caveats.h"
#include "ui/look/widgets.h"
#include "ui/panels/left_out_table.h"

#include <QAction>
#include <QBoxLayout>
#include <QStackedWidget>
#include <QTabBar>
#include <QToolButton>

namespace stowage::ui {

TablesPanel::TablesPanel(Workbench& bench) : m_tensors(new TensorTable(bench)) {
    QTabBar* tabs = makeTabBar(u"Tables"_s);
    const int tensorsTab = tabs->addTab(u"Tensors"_s);

    auto* leftOut = new ElidedLabel(u"muted"_s);
    leftOut->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    auto* pages = new QStackedWidget;
    pages->addWidget(m_tensors);
    auto* leftOutTable = new LeftOutTable(bench);
    pages->addWidget(leftOutTable);
    auto* giveSize = new QAction(u"Give a size…"_s, this);
    giveSize->setToolTip(u"To the first tensor of unknown size. Those after it may then follow"_s);
    QToolButton* giveButton = makeButton(giveSize);
    giveButton->setAccessibleName(u"Give a size"_s);
    giveButton->hide();

    auto* top = new QHBoxLayout;
    top->setContentsMargins(0, 0, 12, 0);
    top->addWidget(tabs);
    top->addWidget(leftOut, 1);
    top->addSpacing(gutter);
    top->addWidget(giveButton, 0, Qt::AlignVCenter);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addLayout(top);
    layout->addWidget(pages);

    connect(tabs, &QTabBar::currentChanged, pages, &QStackedWidget::setCurrentIndex);
    connect(&bench.selection, &Selection::changed, tabs, [=, &bench] {
        const ScenePtr& scene = bench.planning.scene();
        const auto current = bench.selection.current();
        if (!scene || !current || findItem(scene->problem(), *current)) tabs->setCurrentIndex(tensorsTab);
    });
    connect(leftOutTable, &LeftOutTable::editRequested, this, &TablesPanel::sizeRequested);
    connect(giveSize, &QAction::triggered, this, [=] {
        tabs->setCurrentIndex(tensorsTab + 1);
        leftOutTable->editFirst();
    });
    connect(&bench.planning, &Planning::sceneChanged, this, [=, &bench] {
        const ScenePtr& scene = bench.planning.scene();
        const std::string omitted = scene ? describeLeftOut(scene->problem()) : "";
        if (omitted.empty()) tabs->removeTab(tensorsTab + 1);
        if (!omitted.empty() && tabs->count() == 1) tabs->addTab(u"Left out"_s);
        giveButton->setVisible(scene && !isComplete(scene->problem()));
        leftOut->setText(omitted.empty() ? QString() : shown("Left out: {}", omitted));
    });
}

}  // namespace stowage::ui
