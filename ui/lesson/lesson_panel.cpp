#include "ui/lesson/lesson_panel.h"

#include "ui/look/file_dialogs.h"
#include "ui/look/layouts.h"
#include "ui/look/widgets.h"

#include <QDir>
#include <QEvent>
#include <QMenu>
#include <QScrollArea>
#include <QScrollBar>
#include <QToolButton>

namespace stowage::ui {
namespace {

// The last digit is the key that chooses the entry.
QString numberedForMenu(int number) {
    QString text = QString::number(number);
    return text.insert(text.size() - 1, u'&') + u"  "_s;
}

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

    auto* heading =
        makeRow({{m_title, 1, Qt::AlignVCenter}, m_place, {makeButton(m_end, u"flat"_s), 0, Qt::AlignVCenter}});

    m_scroller->setWidget(makeWidget(makeColumn({m_text, m_task, m_verdict, Stretch()}, {.spacing = 8})));
    m_scroller->setWidgetResizable(true);
    m_scroller->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);

    auto* buttons = makeRow({makeButton(m_restart), Stretch(), makeButton(m_back), makeButton(m_next, u"primary"_s)});

    setLayout(makeColumn({heading, {m_scroller, 1}, buttons}, {.margins = {9, 6, 6, 6}}));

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

QStringList builtInLessons() {
    QStringList paths;
    for (const QFileInfo& file : QDir(u":/lessons"_s).entryInfoList(QDir::Files, QDir::Name)) paths << file.filePath();
    std::ranges::stable_sort(
        paths, {}, [](const QString& path) { return QFileInfo(path).fileName().section(u'-', 0, 0).toInt(); });
    return paths;
}

QMenu* LessonPanel::makeMenu(Workbench& bench, QWidget* window) const {
    auto* menu = new QMenu(u"&Learn"_s, window);
    const auto open = [&bench](const QString& path) { bench.loader.open(path); };
    for (int number = 1; const QString& path : builtInLessons()) {
        const auto file = loadFile(path, {});
        if (const Lesson* lesson = file ? std::get_if<Lesson>(&file->content) : nullptr)
            menu->addAction(numberedForMenu(number++) + plainMenuText(uiText(lesson->title)), menu,
                            [=] { open(path); });
    }
    menu->addSeparator();
    menu->addAction(u"Open a &Lesson…"_s, menu, [=, &bench] { askPathToOpen(window, bench.settings, open); });
    menu->addSeparator();
    menu->addActions(commands());
    return menu;
}

}  // namespace stowage::ui
