#include "ui/window/side_panel.h"

#include "ui/explain/advice_panel.h"
#include "ui/explain/why_panel.h"
#include "ui/look/layouts.h"
#include "ui/look/widgets.h"
#include "ui/panels/dimensions_panel.h"
#include "ui/panels/planner_list.h"

#include <QStackedWidget>
#include <QTabBar>

namespace stowage::ui {

SidePanel::SidePanel(Workbench& bench)
    : m_dimensions(new DimensionsPanel(bench)),
      m_inspector(new Inspector(bench)),
      m_why(new WhyPanel(bench)),
      m_titles(makeTabBar(u"Details"_s)),
      m_pages(new QStackedWidget) {
    auto* advice = new AdvicePanel(bench);
    auto* heading = makeRow({{makeLabel(u"Planners"_s, u"heading"_s), 1}, makeLabel(u"arena"_s, u"muted"_s)},
                            {.margins = {9, 7, 9, 0}});
    const auto add = [this](const QString& title, QWidget* page) {
        m_titles->addTab(title);
        m_pages->addWidget(page);
    };
    add(u"Why"_s, m_why);
    add(u"Advice"_s, advice);
    add(u"Tensor"_s, m_inspector);
    add(u"Planners"_s, makeWidget(makeColumn({heading, {new PlannerList(bench), 1}})));
    QWidget* card = makeCard(makeWidget(makeColumn({m_titles, {m_pages, 1}}, {.spacing = 0})));
    setLayout(makeColumn({m_dimensions, {card, 1}}, {.spacing = gutter}));

    connect(m_titles, &QTabBar::currentChanged, m_pages, &QStackedWidget::setCurrentIndex);
    // Otherwise the focus could land in a field of the new page, and the next key would be typed into it.
    connect(m_titles, &QTabBar::tabBarClicked, this, &SidePanel::finished, Qt::QueuedConnection);
    connect(advice, &AdvicePanel::applied, this, &SidePanel::finished);
    connect(m_dimensions, &DimensionsPanel::finished, this, &SidePanel::finished);
    connect(m_inspector, &Inspector::finished, this, &SidePanel::finished);
    connect(m_why, &WhyPanel::finished, this, &SidePanel::finished);
    connect(m_why, &WhyPanel::stepRequested, this, &SidePanel::stepRequested);
}

SidePanel::Page SidePanel::page() const {
    return static_cast<Page>(m_titles->currentIndex());
}

void SidePanel::showPage(Page page) {
    if (m_titles->isTabVisible(static_cast<int>(page))) m_titles->setCurrentIndex(static_cast<int>(page));
}

void SidePanel::offerPage(Page page, bool offered) {
    if (m_titles->isTabVisible(static_cast<int>(page)) != offered)
        m_titles->setTabVisible(static_cast<int>(page), offered);
}

void SidePanel::editField(Field field) {
    showPage(Page::Tensor);
    m_inspector->edit(field);
}

void SidePanel::editStep() {
    showPage(Page::Why);
    m_why->editStep();
}

void SidePanel::editDimensions() {
    m_dimensions->edit();
}

}  // namespace stowage::ui
