#include "ui/lesson/lesson_panel.h"

#include "ui/look/strings.h"
#include "ui/look/widgets.h"

#include <QBoxLayout>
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
      m_end(new QAction(QIcon(u":/icons/close.svg"_s), u"&End Lesson"_s, this)) {
    setAccessibleName(u"Lesson"_s);
    m_task->setMargin(6);
    m_verdict->setAccessibleName(u"Verdict"_s);
    m_back->setShortcut(Qt::Key_B);
    m_next->setShortcut(Qt::Key_N);
    m_end->setIconVisibleInMenu(false);

    auto* heading = new QHBoxLayout;
    heading->addWidget(m_title, 1, Qt::AlignVCenter);
    heading->addWidget(m_place);
    heading->addWidget(makeButton(m_end, u"flat"_s), 0, Qt::AlignVCenter);

    auto* words = new QWidget;
    auto* wordsLayout = new QVBoxLayout(words);
    wordsLayout->setContentsMargins({});
    wordsLayout->setSpacing(8);
    for (QLabel* label : {m_text, m_task, m_verdict}) wordsLayout->addWidget(label);
    wordsLayout->addStretch();
    m_scroller->setWidget(words);
    m_scroller->setWidgetResizable(true);
    m_scroller->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);

    auto* buttons = new QHBoxLayout;
    buttons->addWidget(makeButton(m_restart));
    buttons->addStretch();
    buttons->addWidget(makeButton(m_back));
    buttons->addWidget(makeButton(m_next, u"primary"_s));

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(9, 6, 6, 6);
    layout->addLayout(heading);
    layout->addWidget(m_scroller, 1);
    layout->addLayout(buttons);

    connect(m_back, &QAction::triggered, this, [this] { m_tutor.turnTo(m_tutor.page() - 1); });
    connect(m_next, &QAction::triggered, this, [this] {
        m_tutor.page() + 1 < m_tutor.lesson()->pages.size() ? m_tutor.turnTo(m_tutor.page() + 1) : m_tutor.end();
    });
    connect(m_restart, &QAction::triggered, &tutor, &Tutor::startOver);
    connect(m_end, &QAction::triggered, &tutor, &Tutor::end);
    connect(&tutor, &Tutor::changed, this, &LessonPanel::refresh);
    refresh();
}

void LessonPanel::refresh() {
    const auto& lesson = m_tutor.lesson();
    for (QAction* action : commands()) action->setEnabled(lesson.has_value());
    if (!lesson) return;
    const Tutor::Reading& reading = m_tutor.reading();
    m_title->setText(shown(lesson->title));
    m_place->setText(shown("{} of {}", m_tutor.page() + 1, lesson->pages.size()));
    m_back->setEnabled(m_tutor.page() > 0);
    m_next->setText(m_tutor.page() + 1 < lesson->pages.size() ? u"&Next"_s : u"Fi&nish"_s);
    m_text->setText(reading.text);
    m_task->setText(reading.task);
    m_task->setHidden(reading.task.isEmpty());
    if (m_verdict->text() != reading.verdict && !reading.verdict.isEmpty())
        QTimer::singleShot(0, this, [this] { m_scroller->ensureWidgetVisible(m_verdict); });
    m_verdict->setText(reading.verdict);
    setKind(m_verdict, reading.done ? u"good"_s : u"bad"_s);
}

}  // namespace stowage::ui
