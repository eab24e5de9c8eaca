#include "core/lesson/guesses.h"
#include "core/verify/verdict.h"
#include "tests/support/registry.h"
#include "tests/support/window_driver.h"
#include "ui/allocator/allocator_tab.h"
#include "ui/canvas/paint_helpers.h"
#include "ui/lesson/lesson_panel.h"
#include "ui/lesson/tutor.h"
#include "ui/window/learn_menu.h"

#include <QFileInfo>
#include <QLabel>
#include <QLineEdit>
#include <QMessageBox>
#include <QRegularExpression>
#include <QScrollArea>
#include <QScrollBar>

using namespace stowage;
using namespace stowage::test;
using namespace stowage::ui;

namespace {

using UserAction = std::function<void(WindowDriver&)>;

UserAction clicking(const char* tensor) {
    return [=](WindowDriver& user) { user.click(tensor); };
}

UserAction shortening(const char* tensor) {
    return [=](WindowDriver& user) {
        user.click(tensor);
        user.key(Qt::Key_Left, Qt::ShiftModifier);
    };
}

UserAction choosing(const char* planner) {
    return [=](WindowDriver& user) {
        for (std::size_t left = planners().size(); left > 0 && user.scene().solution().planner().id != planner; --left)
            user.key(Qt::Key_BracketRight);
    };
}

UserAction typing(const QString& field, const QString& text) {
    return [=](WindowDriver& user) {
        user.typeInto(field, text);
        user.key(Qt::Key_Return);
    };
}

void pinE(WindowDriver& user) {
    user.click("E");
    typing(u"Offset"_s, u"7 KiB"_s)(user);
}

void raiseReuse(WindowDriver& user, int levels) {
    for (; levels > 0; --levels) QTest::keyClick(&user.find<QComboBox>(u"Reuse"_s), Qt::Key_Down);
}

void finishEachBranch(WindowDriver& user) {
    for (const auto& [from, to] : {std::pair{3, 1}, {4, 3}}) {
        const Viewport view = user.canvas().viewport();
        user.drag({view.xOf(from + 0.5), view.plot.bottom + 20}, {view.xOf(to + 0.5), view.plot.bottom + 20});
        user.settle();
    }
}

void deriveByKeys(WindowDriver& user) {
    const Problem problem = user.scene().problem();
    for (const TensorId tensor : derivableTensors(problem)) {
        const Lifetime life = problem.needed[tensor].value();
        for (Step step = 0; step <= life.first; ++step) user.key(Qt::Key_Right);
        for (Step step = life.first; step < life.last; ++step) user.key(Qt::Key_Right, Qt::ShiftModifier);
        user.key(Qt::Key_Down);
    }
}

void placeAsAutoDoes(WindowDriver& user) {
    const Plan plan = user.scene().solution().plan();
    for (const BlockId block : plan.placements.ids()) user.placeByHand(block, plan.placements[block].offset);
}

void predictPlacements(WindowDriver& user) {
    const Solution solution = user.scene().solution();
    const Replay replay(solution.problem(), solution.plan(), solution.planner());
    for (std::size_t turn = 0; turn < replay.size(); ++turn) {
        const Decision decision = replay.decision(turn);
        const Block& block = solution.problem().blocks[decision.block];
        const QPoint point =
            toQRect(user.canvas().viewport().rectOf({block.life, decision.placement.offset, block.size}))
                .center()
                .toPoint();
        QTest::mouseClick(&user.canvas(), Qt::LeftButton, {}, point);
        VERIFY_CONTAINS(user.find<QLabel>(u"Decision"_s).text().toStdString(), "Right.");
        user.key(Qt::Key_Right);
    }
}

// Chooses the free block that each request is cut from.
void predictRequests(WindowDriver& user) {
    auto& tab = user.find<AllocatorTab>();
    const RunPtr run = tab.session().runJob().run();
    for (std::size_t request = 0; request < run->outcomes().size(); ++request) {
        if (!run->script().requests[request].size) continue;
        tab.setPosition(run->startOf(request));
        const Guess right = rightGuess(*run, request);
        int row = 0;  // The first answer is that no block will do.
        for (const HeapBlock& block : run->stateAt(run->startOf(request)).blocks) {
            if (right.offset && !block.owner &&
                std::pair(block.segment, run->offsetOf(block.address)) <= std::pair(right.segment, *right.offset))
                ++row;
        }
        user.pick(u"Your prediction"_s, user.find<QComboBox>(u"Your prediction"_s).itemText(row));
    }
}

// For each lesson, what a learner does about each of its tasks.
std::map<QString, std::vector<UserAction>> answers() {
    return {
        {u"1-lifetimes"_s, {clicking("E"), shortening("C"), deriveByKeys}},
        {u"2-fits"_s, {choosing("xnnpack"), choosing("tflm"), predictPlacements}},
        {u"3-greedy"_s, {clicking("D"), pinE, placeAsAutoDoes}},
        {u"4-bound"_s, {shortening("B")}},
        {u"5-reuse"_s,
         {[](WindowDriver& user) { raiseReuse(user, 2); }, [](WindowDriver& user) { raiseReuse(user, 1); }}},
        {u"6-branches"_s, {clicking("wide3"), finishEachBranch, choosing("ccv")}},
        {u"7-buddy"_s, {typing(u"New request"_s, u"free A, E 12K"_s)}},
        {u"8-spike"_s, {clicking("train.py:52 #1"), [](WindowDriver& user) { user.key(Qt::Key_P); }, choosing("auto")}},
        {u"10-training"_s, {[](WindowDriver& user) { user.key(Qt::Key_P); }, typing(u"Checkpoint"_s, u"Block"_s)}},
        {u"11-holes"_s,
         {[](WindowDriver& user) { user.pick(u"Allocator"_s, u"Best fit"_s); },
          typing(u"New request"_s, u"free B, F 300"_s), predictRequests}},
        {u"12-caching"_s,
         {typing(u"New request"_s, u"free log2, batch3 3 GiB"_s),
          typing(u"Allocator settings"_s, u"expandable_segments:True"_s)}},
        {u"9-arena"_s, {clicking("depthwise_conv_2d_3 scratch"), choosing("auto")}}};
}

std::string wordsOf(const Tutor& tutor) {
    return (tutor.pageText().text + tutor.pageText().task + tutor.pageText().verdict).toStdString();
}

bool showsAllItsWords(const LessonPanel& panel) {
    return panel.findChild<QScrollArea*>()->verticalScrollBar()->maximum() == 0;
}

}  // namespace

class LessonViewTest : public QObject {
    Q_OBJECT

private slots:
    void everyTaskCanBeDone_data() {
        QTest::addColumn<QString>("path");
        QCOMPARE(builtInLessons().size(), std::ssize(answers()));
        for (const QString& path : builtInLessons()) QTest::newRow(qPrintable(QFileInfo(path).baseName())) << path;
    }

    void everyTaskCanBeDone() {
        QFETCH(const QString, path);
        WindowDriver user(path);
        const Tutor& tutor = user.window.body().tutor();
        const std::vector<UserAction> actions = answers().at(QFileInfo(path).baseName());
        const QRegularExpression statedFigure(uR"(\d+ ?([KMG]i?B|bytes))"_s);
        std::size_t next = 0;
        for (; tutor.lesson(); user.key(Qt::Key_N)) {
            const LessonPage& page = tutor.lesson()->pages[tutor.page()];
            QVERIFY(!QString::fromStdString(page.text + (page.task ? page.task->text + page.task->done : ""))
                         .contains(statedFigure));
            if (page.task) {
                QVERIFY2(!tutor.pageText().done, wordsOf(tutor).c_str());
                actions.at(next++)(user);
                user.settle();
                QVERIFY2(tutor.pageText().done, (wordsOf(tutor) + user.summary()).c_str());
            }
            QVERIFY2(!wordsOf(tutor).empty() && wordsOf(tutor).find("…") == std::string::npos, wordsOf(tutor).c_str());
            QTRY_VERIFY(showsAllItsWords(user.window.body().lessonPanel()));
            user.window.body().focusTab();
        }
        QCOMPARE(next, actions.size());
    }

    void aPageKeepsToTheFileAsOpenedAndTheVerdictFollowsTheEdit() {
        WindowDriver user(u":/lessons/4-bound.json"_s);
        QVERIFY(isOptimal(user.scene().solution()));
        shortening("B")(user);
        const std::string words = wordsOf(user.window.body().tutor());
        VERIFY_CONTAINS(words, "at most 9\u00A0KiB is live, yet the best plan takes 10\u00A0KiB");
        VERIFY_CONTAINS(words, "After your edit, the plan takes 9\u00A0KiB");
    }

    void aPageOpensAtTheRequestThatItSpeaksOf() {
        WindowDriver user(u":/lessons/7-buddy.json"_s);
        user.key(Qt::Key_N);
        VERIFY_CONTAINS(user.find<QLabel>(u"Event"_s).text().toStdString(), "16 KiB is free, but 12 KiB needs");
        VERIFY_CONTAINS(wordsOf(user.window.body().tutor()),
                        "16\u00A0KiB is free, but the largest free block is 8\u00A0KiB");

        typing(u"New request"_s, u"free A, E 12K"_s)(user);
        VERIFY_CONTAINS(user.find<QWidget>(u"Measures"_s).accessibleDescription().toStdString(), "Waste inside: 4 KiB");
    }

    void aPageOpensAtTheStepThatItSpeaksOf() {
        WindowDriver user(u":/lessons/8-spike.json"_s);
        for (const Qt::Key turn : {Qt::Key_N, Qt::Key_B}) {
            user.key(Qt::Key_P);
            user.key(turn);
            QCOMPARE(user.bench.explanationJob.stepIn(user.scene().problem()),
                     user.scene().failures().at(0).request->step);
        }
        VERIFY_CONTAINS(wordsOf(user.window.body().tutor()), "the largest free block was 18\u00A0MiB");
    }

    void aTaskObjectsToShortCuts() {
        WindowDriver user;
        user.chooseMenuItem(u"1  Lifetimes and the lower bound"_s);
        user.settle();
        user.key(Qt::Key_N);
        user.click("D");
        user.key(Qt::Key_Delete);
        const Tutor& tutor = user.window.body().tutor();
        QCOMPARE(tutor.pageText().verdict, u"This task leaves the tensors alone. Undo that change."_s);
        QTest::mouseClick(&user.button(u"Reset"_s), Qt::LeftButton);
        user.settle();
        QVERIFY(tutor.page() == 1 && user.document().tensors.size() == 5 && !tutor.pageText().done);
    }

    void startingOverAsksAboutAFileThatTheLearnerSaved() {
        WindowDriver user(builtInLessons().front());
        user.key(Qt::Key_S, Qt::ControlModifier);
        user.answerFileDialog(user.folder.filePath(u"mine.json"_s));
        user.key(Qt::Key_T, Qt::ControlModifier);
        for (const auto answer : {QMessageBox::Cancel, QMessageBox::Discard}) {
            QCOMPARE(user.document().tensors.size(), 6U);
            user.window.body().tutor().startOver();
            user.answerQuestion(answer);
        }
        QCOMPARE(user.document().tensors.size(), 5U);
    }

    void aTeachersLessonOpensAndNeverCostsWork() {
        WindowDriver user;
        user.key(Qt::Key_T, Qt::ControlModifier);
        writeFile(user.folder.filePath(u"boxes.csv"_s), "name,size,first,last\na,2048,0,1\n");
        user.openText(
            u"mine.json"_s,
            R"({"format": "stowage-lesson", "version": 1, "pages": [{"file": "boxes.csv", "text": "<b>{size:a}"}]})");
        user.answerQuestion(QMessageBox::Discard);
        const Tutor& tutor = user.window.body().tutor();
        QCOMPARE(tutor.pageText().text, u"<b>2\u00A0KiB"_s);
        user.open(u":/samples/unet.json"_s);
        QVERIFY(!tutor.lesson());

        user.openText(
            u"bad.json"_s,
            R"({"format": "stowage-lesson", "version": 1, "pages": [{"sample": "unet.json", "text": "{arena}"}]})");
        VERIFY_CONTAINS(user.notice(), "page 1: text: 'arena' is no figure");

        user.openText(
            u"lost.json"_s,
            R"({"format": "stowage-lesson", "version": 1, "pages": [{"sample": "unet.json", "view": "map"}]})");
        VERIFY_CONTAINS(user.notice(), "lost.json: line 1: page 1: view: 'map' is not one of plan, compare, graph");
    }
};

REGISTER_TEST(LessonViewTest)
#include "lesson_view_test.moc"
