#include "ui/lesson/lesson_panel.h"

#include "ui/look/layouts.h"
#include "ui/look/widgets.h"

#include <QAction>
#include <QEvent>
#include <QScrollArea>
#include <QScrollBar>
#include <QToolButton>

namespace stowage::ui {
namespace {

// Asks for the height of all its words, and scrolls only if it does not get it.
class WordsScroller final : public QScrollArea {
public:
    bool hasHeightForWidth() const override { return true; }

    // The words must fit beside the bar too, or a bar that has once appeared would keep itself needed.
    int heightForWidth(int width) const override {
        return widget()->heightForWidth(width - verticalScrollBar()->sizeHint().width());
    }

protected:
    bool event(QEvent* event) override {
        if (event->type() == QEvent::LayoutRequest) updateGeometry();
        return QScrollArea::event(event);
    }
};

}  // namespace

LessonPanel::LessonPanel(Tutor& tutor)
    : m_tutor(tutor),
      m_title(makeWrappingLabel({}, u"heading"_s)),
      m_place(makeLabel({}, u"caption"_s)),
      m_text(makeWrappingLabel()),
      m_task(makeWrappingLabel({}, u"story"_s)),
      m_verdict(makeWrappingLabel()),
      m_scroller(new WordsScroller),
      m_back(new QAction(u"&Back"_s, this)),
      m_next(new QAction(u"&Next"_s, this)),
      m_restart(new QAction(u"Start &Over"_s, this)),
      m_save(new QAction(u"&Save Progress…"_s, this)),
      m_end(new QAction(QIcon(u":/icons/close.svg"_s), u"&End Lesson"_s, this)) {
    setAccessibleName(u"Lesson"_s);
    m_task->setMargin(6);
    m_verdict->setAccessibleName(u"Verdict"_s);
    m_back->setShortcut(Qt::Key_B);
    m_next->setShortcut(Qt::Key_N);
    m_restart->setIconText(u"Reset"_s);
    m_restart->setToolTip(u"Start this page over"_s);
    m_save->setIconText(u"Save"_s);
    m_save->setToolTip(u"Save your progress, to go on later or to hand in"_s);
    m_end->setIconVisibleInMenu(false);

    auto* heading =
        makeRow({{m_title, 1, Qt::AlignVCenter}, m_place, {makeButton(m_end, u"flat"_s), 0, Qt::AlignVCenter}});

    m_scroller->setWidget(makeWidget(makeColumn({m_text, m_task, m_verdict, Stretch()}, {.spacing = 8})));
    m_scroller->setWidgetResizable(true);
    m_scroller->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);

    auto* buttons = makeRow(
        {makeButton(m_restart), makeButton(m_save), Stretch(), makeButton(m_back), makeButton(m_next, u"primary"_s)},
        {.spacing = 3});

    setLayout(makeColumn({heading, {m_scroller, 1}, buttons}, {.margins = {9, 6, 6, 6}}));

    connect(m_back, &QAction::triggered, this, [this] { m_tutor.turnTo(m_tutor.page() - 1); });
    connect(m_next, &QAction::triggered, this, [this] {
        m_tutor.page() + 1 < m_tutor.lesson()->pages.size() ? m_tutor.turnTo(m_tutor.page() + 1) : m_tutor.end();
    });
    connect(m_restart, &QAction::triggered, &tutor, &Tutor::startOver);
    connect(m_save, &QAction::triggered, this, &LessonPanel::saveRequested);
    connect(m_end, &QAction::triggered, &tutor, &Tutor::end);
    connect(&tutor, &Tutor::changed, this, &LessonPanel::refresh);
    refresh();
}

void LessonPanel::refresh() {
    const auto& lesson = m_tutor.lesson();
    for (QAction* action : commands()) action->setEnabled(lesson.has_value());
    if (!lesson) return;
    const Tutor::PageText& pageText = m_tutor.pageText();
    m_title->setText(uiText(lesson->title));
    m_place->setText(uiText("{} of {}", m_tutor.page() + 1, lesson->pages.size()));
    m_back->setEnabled(m_tutor.page() > 0);
    m_next->setText(m_tutor.page() + 1 < lesson->pages.size() ? u"&Next"_s : u"Fi&nish"_s);
    m_text->setText(pageText.text);
    m_task->setText(pageText.task);
    m_task->setHidden(pageText.task.isEmpty());
    if (m_verdict->text() != pageText.verdict && !pageText.verdict.isEmpty())
        QTimer::singleShot(0, this, [this] { m_scroller->ensureWidgetVisible(m_verdict); });
    m_verdict->setText(pageText.verdict);
    setKind(m_verdict, pageText.done ? u"good"_s : u"bad"_s);
}

}  // namespace stowage::ui
