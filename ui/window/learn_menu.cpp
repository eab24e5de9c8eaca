#include "ui/window/learn_menu.h"

#include "core/io/export.h"
#include "ui/exercise/sheets.h"
#include "ui/lesson/lesson_panel.h"
#include "ui/look/file_dialogs.h"
#include "ui/look/widgets.h"
#include "ui/window/figure_setup.h"
#include "ui/window/saver.h"
#include "ui/window/window_body.h"

#include <QComboBox>
#include <QDialog>
#include <QDialogButtonBox>
#include <QDir>
#include <QFormLayout>
#include <QPushButton>
#include <QRandomGenerator>
#include <QSpinBox>

namespace stowage::ui {
namespace {

constexpr Keywords<ExerciseKind, 4> exerciseTitles{
    {"Place it yourself", "Predict a planner", "Predict an allocator", "Derive the lifetimes"}};

// The last digit is the key that chooses the entry.
QString numberedForMenu(int number) {
    QString text = QString::number(number);
    return text.insert(text.size() - 1, u'&') + u"  "_s;
}

}  // namespace

QStringList builtInLessons() {
    QStringList paths;
    for (const QFileInfo& file : QDir(u":/lessons"_s).entryInfoList(QDir::Files, QDir::Name)) paths << file.filePath();
    std::ranges::stable_sort(
        paths, {}, [](const QString& path) { return QFileInfo(path).fileName().section(u'-', 0, 0).toInt(); });
    return paths;
}

LearnMenu::LearnMenu(Workbench& bench, WindowBody& body, Saver& saver, const FigureSetup& figureSetup, QWidget* window)
    : QMenu(u"&Learn"_s, window),
      m_bench(bench),
      m_body(body),
      m_saver(saver),
      m_figureSetup(figureSetup),
      m_author(bench.settings, window) {
    const auto open = [&bench](const QString& path) { bench.loader.open(path); };
    for (int number = 1; const QString& path : builtInLessons()) {
        const auto file = loadFile(path, {});
        const Lesson* lesson = file ? std::get_if<Lesson>(&file->content) : nullptr;
        if (!lesson) continue;
        m_lessons << addAction(numberedForMenu(number++) + plainMenuText(uiText(lesson->title)), this,
                               [=] { open(path); });
        m_lessons.back()->setToolTip(uiText(lesson->summary));
    }
    addSeparator();
    addAction(u"Open a &Lesson…"_s, this, [=, &bench] { askPathToOpen(window, bench.settings, open); });
    addAction(u"New E&xercise…"_s, this, &LearnMenu::askForExercise);
    addAction(u"&Add This as a Page…"_s, this, &LearnMenu::addPage);
    addSeparator();
    addActions(body.lessonPanel().commands());
    connect(&body.lessonPanel(), &LessonPanel::saveRequested, this, &LearnMenu::saveProgress);
    connect(&m_author, &PageAuthor::reported, this, &LearnMenu::reported);
}

void LearnMenu::askForExercise() {
    auto* dialog = new QDialog(parentWidget());
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(u"New Exercise"_s);
    QComboBox* kind = makeComboBox(u"Kind of exercise"_s);
    for (const std::string_view title : exerciseTitles.words) kind->addItem(uiText(title));
    auto* seed = new QSpinBox;
    seed->setAccessibleName(u"Number of the exercise"_s);
    seed->setRange(0, 999'999);
    seed->setValue(QRandomGenerator::global()->bounded(1, 1000));
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    QPushButton* start = buttons->addButton(u"Start"_s, QDialogButtonBox::AcceptRole);
    QPushButton* save = buttons->addButton(u"Save for a Class…"_s, QDialogButtonBox::ActionRole);
    start->setDefault(true);
    auto* form = new QFormLayout(dialog);
    form->addRow(u"&Kind"_s, kind);
    form->addRow(u"&Number"_s, seed);
    form->addRow(makeWrappingLabel(
        u"The same number gives everyone the same exercise. Saving writes it and its answer, each as a lesson and as a page to print."_s,
        u"muted"_s));
    form->addRow(buttons);

    const auto chosen = [=] { return makeExercise(static_cast<ExerciseKind>(kind->currentIndex()), seed->value()); };
    connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    for (const QPushButton* button : {start, save}) connect(button, &QPushButton::clicked, dialog, &QDialog::accept);
    connect(start, &QPushButton::clicked, this, [this, chosen] {
        m_saver.afterAllSavePrompts([this, lesson = chosen().lesson] { m_body.tutor().start(lesson, {}); });
    });
    connect(save, &QPushButton::clicked, this, [this, chosen] { saveExercise(chosen()); });
    dialog->open();
}

void LearnMenu::saveExercise(const Exercise& exercise) {
    const auto write = [this, exercise](const QString& chosen) {
        const std::string path = chosen.toStdString();
        const std::string stem = QFileInfo(chosen).dir().filePath(QFileInfo(chosen).completeBaseName()).toStdString();
        const std::array others{stem + "-answer.json", stem + ".pdf", stem + "-answer.pdf"};
        Status written;
        for (const std::string& other : others) {
            if (QFileInfo::exists(QString::fromStdString(other)))
                written = fail("{} exists already; choose another name", other);
        }
        FigureStyle style = m_figureSetup.style();
        style.theme = inGreyscale(loadTheme(u"light"_s, style.theme.font.pixelSize()));
        if (written) written = saveLesson(exercise.lesson, path);
        if (written) written = saveLesson(exercise.answer, others[0]);
        if (written) written = writeFigure(exerciseSheet(exercise, false, style), others[1]);
        if (written) written = writeFigure(exerciseSheet(exercise, true, style), others[2]);
        written ? Q_EMIT reported(uiText("Saved {}, its answer, and both as PDF", path))
                : Q_EMIT failed(uiText(written.error().message));
    };
    askPathToWrite(parentWidget(), m_bench.settings, u"Save Exercise"_s, u"exercise"_s, {{u"Lesson"_s, u".json"_s}},
                   write);
}

void LearnMenu::saveProgress() {
    askPathToWrite(parentWidget(), m_bench.settings, u"Save Progress"_s, u"my-progress"_s,
                   {{u"Lesson with your work"_s, u".json"_s}}, [this](const QString& path) {
                       const Status saved = m_body.tutor().saveProgress(path);
                       saved ? Q_EMIT reported(u"Saved your progress in "_s + path)
                             : Q_EMIT failed(uiText(saved.error().message));
                   });
}

void LearnMenu::addPage() {
    const ScenePtr& scene = m_bench.planJob.scene();
    LessonPage page{.content = jsonOf(m_bench.session.document()), .view = std::string(m_body.currentTabId())};
    if (scene && m_bench.explanationJob.stepIn(scene->problem()) != scene->problem().live.peakStep)
        page.step = m_bench.explanationJob.stepIn(scene->problem());
    m_body.currentTab().describePage(page);
    m_author.ask(page, page.request ? nullptr : scene);
}

}  // namespace stowage::ui
