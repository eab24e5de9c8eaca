#include "core/classroom/exercises.h"
#include "core/classroom/grading.h"
#include "core/classroom/lesson_check.h"
#include "core/io/export.h"
#include "tests/support/registry.h"
#include "tests/support/window_driver.h"
#include "ui/exercise/derive_tab.h"
#include "ui/exercise/place_tab.h"
#include "ui/graph/graph_tab.h"
#include "ui/lesson/tutor.h"

#include <QComboBox>
#include <QDialog>
#include <QLabel>
#include <QMenu>
#include <QPlainTextEdit>
#include <QPushButton>

using namespace stowage;
using namespace stowage::test;
using namespace stowage::ui;

namespace {

Exercise openExercise(WindowDriver& user, ExerciseKind kind) {
    const Exercise exercise = makeExercise(kind, 1);
    const QString path = user.folder.filePath(u"exercise.json"_s);
    must(saveLesson(exercise.lesson, path.toStdString()));
    user.open(path);
    return exercise;
}

bool isDone(const WindowDriver& user) {
    return user.window.body().tutor().pageText().done;
}

std::string textOfLabel(const WindowDriver& user, const QString& name) {
    return user.peek<QLabel>(name).text().toStdString();
}

void drag(WindowDriver& user, QWidget& widget, QPointF from, QPointF to, Qt::KeyboardModifiers modifiers = {}) {
    QTest::mousePress(&widget, Qt::LeftButton, modifiers, from.toPoint());
    QTest::mouseMove(&widget, to.toPoint());
    QTest::mouseRelease(&widget, Qt::LeftButton, modifiers, to.toPoint());
    user.settle();
}

void chooseFromButton(WindowDriver& user, const QString& button, const QString& entry) {
    QMenu* menu = user.button(button).menu();
    Q_EMIT menu->aboutToShow();
    for (QAction* action : menu->actions()) {
        if (action->text() == entry) action->trigger();
    }
    user.settle();
}

void pressInDialog(WindowDriver& user, const QString& text) {
    for (QPushButton* button : QApplication::activeModalWidget()->findChildren<QPushButton*>()) {
        if (button->text() == text) QTest::mouseClick(button, Qt::LeftButton);
    }
    user.settle();
}

// Saves the progress, and returns whether the teacher's lesson marks it as done.
bool handIn(WindowDriver& user, const Exercise& exercise) {
    const QString path = user.folder.filePath(u"handed-in.json"_s);
    QFile::remove(path);
    user.chooseMenuItem(u"Save Progress…"_s);
    user.answerFileDialog(path);
    return must(must(Grader::forLesson(exercise.lesson, "")).grade(must(readFile(path.toStdString())))).at(0).done;
}

}  // namespace

class ClassroomViewTest : public QObject {
    Q_OBJECT

private slots:
    void boxesArePlacedByHandAndHandedIn() {
        WindowDriver user;
        const Exercise exercise = openExercise(user, ExerciseKind::Place);
        const auto collisions = [&] { return user.peek<PlaceTab>().placing().collisions().size(); };
        user.placeByHand(BlockId{2}, 0);
        user.placeByHand(BlockId{3}, 0);
        QCOMPARE(collisions(), 1U);
        VERIFY_CONTAINS(textOfLabel(user, u"Place progress"_s), "C and D overlap");
        QVERIFY(!handIn(user, exercise));
        user.key(Qt::Key_Up);
        QCOMPARE(collisions(), 0U);

        const Document answer = documentIn(exercise.answer.work.at(0).content);
        for (const TensorId id : answer.tensors.ids())
            user.placeByHand(static_cast<BlockId>(id), *answer.tensors[id].pin);
        QVERIFY(isDone(user));
        QTRY_VERIFY(textOfLabel(user, u"Place progress"_s).ends_with("None does better."));
        QVERIFY(handIn(user, exercise));

        WindowDriver teacher(user.folder.filePath(u"handed-in.json"_s));
        QVERIFY(isDone(teacher));
        teacher.chooseMenuItem(u"Start Over"_s);
        QCOMPARE(teacher.peek<PlaceTab>().placing().unplacedCount(), answer.tensors.size());
    }

    void lifetimesAreDerivedWithHints() {
        WindowDriver user;
        const Exercise exercise = openExercise(user, ExerciseKind::Derive);
        auto& tab = user.peek<DeriveTab>();
        const auto draw = [&](std::size_t row, Lifetime life) {
            drag(user, tab, tab.deriving().rectOf(row, {life.first, life.first}).center(),
                 tab.deriving().rectOf(row, {life.last, life.last}).center());
        };
        draw(1, {0, 1});
        VERIFY_CONTAINS(textOfLabel(user, u"Derive progress"_s), "a later operator still needs it");
        for (std::size_t row = 0; const Tensor& tensor : documentIn(exercise.answer.work.at(0).content).tensors)
            draw(row++, {*tensor.first, *tensor.last});
        QVERIFY(isDone(user) && handIn(user, exercise));
    }

    void theWindowAndTheGraderAgreeOnPredictions() {
        WindowDriver user;
        const Exercise exercise = openExercise(user, ExerciseKind::Predict);
        std::string told;
        for (std::size_t turn = 0; turn < user.document().tensors.size(); ++turn) {
            for (const Qt::Key key : {Qt::Key_Up, Qt::Key_Up, Qt::Key_Up, Qt::Key_Return}) user.key(key);
            told += textOfLabel(user, u"Decision"_s);
            user.key(Qt::Key_Right);
        }
        VERIFY_CONTAINS(told, "Not at");
        VERIFY_CONTAINS(textOfLabel(user, u"Decision"_s), "of its 6 placements right");
        QCOMPARE(handIn(user, exercise), isDone(user));
    }

    void guessesOfAnAllocatorAreTakenUpAgain() {
        WindowDriver user;
        const Exercise exercise = openExercise(user, ExerciseKind::PredictAllocator);
        QVERIFY(!isDone(user));
        must(saveLesson(exercise.answer, user.folder.filePath(u"answer.json"_s).toStdString()));
        user.open(user.folder.filePath(u"answer.json"_s));
        QVERIFY(isDone(user) && handIn(user, exercise));
    }

    void twoReplaysMarkWhereTheyPart() {
        WindowDriver user(u":/samples/first_and_best_fit.json"_s);
        user.key(Qt::Key_2, Qt::ControlModifier);
        const auto showsFirstFit = [](const PlanCanvas* canvas) {
            return canvas->scene() && canvas->scene()->solution().planner().id == "openvino";
        };
        QTRY_VERIFY(std::ranges::any_of(user.window.findChildren<PlanCanvas*>(), showsFirstFit));
        user.key(Qt::Key_Less);
        const auto differs = [&] {
            return textOfLabel(user, u"Left decision"_s).find("Here they first differ") != std::string::npos;
        };
        QTRY_VERIFY(textOfLabel(user, u"Left decision"_s).starts_with("1 of"));
        QVERIFY(!differs());
        for (QToolButton* button : user.window.findChildren<QToolButton*>()) {
            if (button->isVisible() && button->text().startsWith(u"They part at"_s))
                QTest::mouseClick(button, Qt::LeftButton);
        }
        QVERIFY(differs());
        VERIFY_CONTAINS(textOfLabel(user, u"Right decision"_s), "6 of 8");
    }

    void aGraphWithASkipIsBuiltByHand() {
        WindowDriver user;
        user.chooseMenuItem(u"New Graph"_s);
        for (const QString& type : {u"Conv"_s, u"Relu"_s, u"Conv"_s, u"Add"_s})
            chooseFromButton(user, u"Add Operator"_s, type);
        const auto lifeOfFirst = [&] {
            return user.scene().problem().items[itemNamed(user.scene().problem(), "conv1")].life;
        };
        QCOMPARE(lifeOfFirst().last, 1);
        QVERIFY(user.peek<QComboBox>(u"Reuse"_s).isVisible());
        GraphCanvas& canvas = user.peek<GraphTab>().canvas();
        const auto centreOf = [&](OpId op) { return toQRect(canvas.parts().boxOf(op)).center(); };
        drag(user, canvas, centreOf(OpId{0}), centreOf(OpId{3}), Qt::ShiftModifier);
        QCOMPARE(lifeOfFirst().last, 3);
        QVERIFY(user.peek<PlanCanvas>(u"Plan below the graph"_s).isVisible());

        QTest::mouseClick(&canvas, Qt::LeftButton, {}, centreOf(OpId{1}).toPoint());
        chooseFromButton(user, u"Type"_s, u"Pool"_s);
        QCOMPARE(user.document().ops[OpId{1}].type, "Pool");
        QTest::mouseClick(&user.button(u"Remove"_s), Qt::LeftButton);
        user.settle();
        QCOMPARE(user.document().ops.size(), 3U);
        while (user.bench.session.history().canUndo()) user.key(Qt::Key_Z, Qt::ControlModifier);
        QVERIFY(user.document().ops.empty() && user.document().tensors.empty());
    }

    void aTeacherMakesALessonFromTheWindow() {
        WindowDriver user(u":/samples/five_boxes.json"_s);
        const QString path = user.folder.filePath(u"Week 1.json"_s);
        user.chooseMenuItem(u"Add This as a Page…"_s);
        QTest::keyClicks(&user.peek<QPlainTextEdit>(u"Text of the page"_s), u"It takes {total}."_s);
        pressInDialog(user, u"Add the Page"_s);
        user.answerFileDialog(path);
        user.chooseMenuItem(u"Add This as a Page…"_s);
        QTest::keyClicks(&user.peek<QPlainTextEdit>(u"Text of the page"_s), u"Your turn."_s);
        QTest::keyClick(&user.peek<QComboBox>(u"Task"_s), Qt::Key_Down);
        pressInDialog(user, u"Add the Page"_s);

        const Lesson lesson = std::get<Lesson>(must(readFile(path.toStdString())));
        QCOMPARE(lesson.title, "Week 1");
        QVERIFY(lesson.pages.size() == 2 && lesson.pages[1].task->placed && checkLesson(lesson, "").empty());
    }

    void anExerciseIsSavedWithItsAnswerAndSheets() {
        WindowDriver user;
        for (int kind = 0; kind < 4; ++kind) {
            user.chooseMenuItem(u"New Exercise…"_s);
            user.peek<QComboBox>(u"Kind of exercise"_s).setCurrentIndex(kind);
            pressInDialog(user, u"Save for a Class…"_s);
            const QString stem = user.folder.filePath(QString::number(kind));
            user.answerFileDialog(stem + u".json"_s);
            const Lesson lesson = std::get<Lesson>(must(readFile(stem.toStdString() + ".json")));
            QVERIFY(must(must(Grader::forLesson(lesson, "")).grade(must(readFile(stem.toStdString() + "-answer.json"))))
                        .at(0)
                        .done);
            QVERIFY(contentOf(stem + u".pdf"_s).starts_with("%PDF") &&
                    contentOf(stem + u"-answer.pdf"_s).size() > contentOf(stem + u".pdf"_s).size() / 2);
        }
    }
};

REGISTER_TEST(ClassroomViewTest)
#include "classroom_view_test.moc"
