#include "ui/window/start_page.h"

#include "ui/look/layouts.h"
#include "ui/look/widgets.h"

#include <QMenu>
#include <QPushButton>
#include <QScrollArea>
#include <QTextDocumentFragment>
#include <QToolButton>

namespace stowage::ui {
namespace {

QWidget* makeChoice(QAction* action) {
    auto* title = new ElidedLabel(u"link"_s);
    title->setText(action->iconText());
    auto* line = new ElidedLabel(u"caption"_s, Qt::ElideMiddle);
    line->setText(QTextDocumentFragment::fromHtml(action->toolTip()).toPlainText());
    auto* button = new QPushButton;
    setKind(button, u"choice"_s);
    button->setAccessibleName(title->text());
    button->setAutoDefault(true);
    button->setCursor(Qt::PointingHandCursor);
    button->setLayout(makeColumn({title, line}, {.margins = {6, 2, 6, 2}, .spacing = 0}));
    button->layout()->setSizeConstraint(QLayout::SetMinimumSize);
    QObject::connect(button, &QPushButton::clicked, action, &QAction::trigger);
    return button;
}

QWidget* makeGroup(const QString& title, const QList<QAction*>& actions) {
    QLabel* heading = makeLabel(title, u"heading"_s);
    heading->setIndent(6);
    QBoxLayout* column = makeColumn({heading}, {.margins = {4, 8, 4, 6}, .spacing = 1});
    for (QAction* action : actions) column->addWidget(makeChoice(action));
    return makeCard(makeWidget(column));
}

}  // namespace

QWidget* makeStartPage(const StartChoices& choices) {
    constexpr qsizetype mostRecent = 4;
    auto* top = makeRow(
        {{makeWrappingLabel(u"Drop a model, a PyTorch trace or a list of lifetimes here, or start from an example."_s,
                            u"headline"_s),
          1}},
        {.margins = {6, 8, 0, 4}, .spacing = 6});
    for (QAction* command : choices.commands)
        top->addWidget(makeButton(command, command == choices.commands.front() ? u"primary"_s : QString()));

    auto* row = makeRow({}, {.spacing = gutter});
    std::array<QBoxLayout*, 4> columns{};
    for (QBoxLayout*& column : columns) {
        column = makeColumn({}, {.spacing = gutter});
        row->addLayout(column, 1);
    }
    if (!choices.recent.isEmpty())
        columns[0]->addWidget(makeGroup(u"Recent files"_s, choices.recent.mid(0, mostRecent)));
    columns[0]->addWidget(makeGroup(u"Lessons"_s, choices.lessons));
    for (std::size_t index = 0; const QAction* group : choices.samples.actions())
        columns[1 + index++ % (columns.size() - 1)]->addWidget(makeGroup(group->text(), group->menu()->actions()));
    for (QBoxLayout* column : columns) column->addStretch();

    auto* page = new QScrollArea;
    page->setAccessibleName(u"Start page"_s);
    page->setWidgetResizable(true);
    page->setWidget(makeWidget(makeColumn({top, row, {Stretch(), 1}}, {.spacing = 4})));
    return page;
}

}  // namespace stowage::ui
