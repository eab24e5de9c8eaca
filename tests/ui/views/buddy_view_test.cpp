#include "ui/allocator/buddy/buddy_view.h"

#include "tests/support/registry.h"
#include "tests/support/window_driver.h"
#include "ui/allocator/allocator_tab.h"
#include "ui/allocator/request_table.h"
#include "ui/window/samples.h"

#include <QAbstractItemModelTester>
#include <QComboBox>
#include <QLabel>
#include <QMessageBox>
#include <QPushButton>

using namespace stowage;
using namespace stowage::test;
using namespace stowage::ui;

namespace {

ScriptSession& sessionOf(const WindowDriver& user) {
    return user.find<AllocatorTab>().session();
}

Script scriptIn(const QString& path) {
    return std::get<LoadedScript>(must(loadFile(path, {})).content).script;
}

std::string sentence(const WindowDriver& user) {
    return user.find<QLabel>(u"Event"_s).text().toStdString();
}

std::string requests(const WindowDriver& user) {
    std::string text;
    for (const ScriptRequest& request : sessionOf(user).script().requests)
        text += (request.size ? "+" : "-") + request.name;
    return text;
}

void enterRequest(WindowDriver& user, const QString& text) {
    user.enter(u"New request"_s, text);
}

bool isDrawn(BuddyView& canvas, Units address, Units length) {
    canvas.repaint();
    return std::ranges::any_of(canvas.cells(), [&](const BuddyCell& cell) {
        return cell.block.address == address && cell.block.length == length;
    });
}

}  // namespace

class BuddyViewTest : public QObject {
    Q_OBJECT

private slots:
    void theTeacherWalksThroughTheTextbookExercise() {
        WindowDriver user;
        const QAbstractItemModelTester tester(user.find<RequestTable>().model());
        user.key(Qt::Key_4, Qt::ControlModifier);
        for (int more = 0; more < 5; ++more) QTest::keyClick(&user.find<QComboBox>(u"Levels"_s), Qt::Key_Down);
        QTest::keyClick(&user.find<QComboBox>(u"Mode"_s), Qt::Key_Down);
        enterRequest(user, u"A 100, B 240, C 64, D 256, free B, free A, E 75, free C, free E, free D"_s);
        QVERIFY(sessionOf(user).script() == scriptIn(u":/samples/buddy/textbook.json"_s));

        user.key(Qt::Key_Right);
        QCOMPARE(sentence(user),
                 "A needs 100 KiB, which rounds up to 128 KiB. The smallest free block that holds it is the 1 MiB "
                 "block at 0, "
                 "which splits into two of 512 KiB, at 0 and 512.");
        user.key(Qt::Key_End);
        VERIFY_CONTAINS(sentence(user), "512 XOR 512 = 0");
        VERIFY_CONTAINS(user.find<QWidget>(u"Measures"_s).accessibleDescription().toStdString(), "Free: 1 MiB · 100%");
        user.key(Qt::Key_Left);
        VERIFY_CONTAINS(sentence(user), "512 XOR 256 = 768");
        user.key(Qt::Key_Comma);
        QCOMPARE(sentence(user), "D gives back its 256 KiB block at 512.");
    }

    void aSizeAllocatesAndAClickFrees() {
        WindowDriver user;
        user.key(Qt::Key_4, Qt::ControlModifier);
        user.key(Qt::Key_Return);
        user.type(u"5 KiB"_s);
        user.key(Qt::Key_Return);
        enterRequest(user, u"free Z"_s);
        VERIFY_CONTAINS(user.refusal(), "nothing named");
        auto& canvas = user.find<BuddyView>();
        canvas.repaint();
        const auto taken = std::ranges::find(canvas.cells(), BuddyCell::Kind::Taken, &BuddyCell::kind);
        QTest::mouseClick(&canvas, Qt::LeftButton, {}, toQRect(taken->rect).center().toPoint());
        QCOMPARE(requests(user), "+A-A");
        QCOMPARE(canvas.frame().state->percentFree, 100);
    }

    void requestsAreEditedReorderedAndDeletedWithUndo() {
        WindowDriver user(u":/samples/buddy/trimming.json"_s);
        const Script original = sessionOf(user).script();
        user.find<RequestTable>().setFocus();
        user.key(Qt::Key_Down, Qt::ControlModifier);
        QCOMPARE(requests(user), "+B+A+C-A-B+D-C-D");
        user.key(Qt::Key_Return);
        user.type(u"A 3"_s);
        user.key(Qt::Key_Return);
        QCOMPARE(sessionOf(user).script().requests[1].size, 3072);
        user.key(Qt::Key_Delete);
        QCOMPARE(sessionOf(user).runJob().run()->mistakes().at(2), "nothing named 'A' has been allocated");
        for (int step = 0; step < 3; ++step) user.key(Qt::Key_Z, Qt::ControlModifier);
        QVERIFY(sessionOf(user).script() == original);
    }

    void aScriptIsSavedAndClosingAsks() {
        WindowDriver user(u":/samples/buddy/cascade.json"_s);
        enterRequest(user, u"Z 1"_s);
        QVERIFY(!user.window.close());
        user.answerQuestion(QMessageBox::Cancel);
        const QString path = user.folder.filePath(u"mine.json"_s);
        user.key(Qt::Key_S, Qt::ControlModifier);
        user.answerFileDialog(path);
        QVERIFY(scriptIn(path) == sessionOf(user).script());
        QVERIFY(user.window.close());
    }

    void everySampleRunsAndOneFailsByFragmentation() {
        WindowDriver user;
        for (const Sample& sample : samples) {
            if (sample.group != SampleGroup::Allocators) continue;
            user.chooseMenuItem(uiText(sample.title));
            QVERIFY(user.find<AllocatorTab>().isVisible() && sessionOf(user).runJob().run()->mistakes().empty());
        }
        user.find<AllocatorTab>().setPosition(sessionOf(user).runJob().run()->outcomes()[6].end);
        VERIFY_CONTAINS(sentence(user),
                        "16 KiB is free, but 12 KiB needs one free block of 16 KiB and the largest is 8 KiB");
    }

    void theViewFollowsEventsDeepIntoALargeSpace() {
        WindowDriver user;
        user.openText(
            u"deep.json"_s,
            R"({"format": "stowage-buddy", "version": 1, "log_min": 0, "levels": 30, "script": [{"alloc": "A", "size": 1000003}]})");
        auto& canvas = user.find<BuddyView>();
        for (const Moment& moment : sessionOf(user).runJob().run()->moments()) {
            user.key(Qt::Key_Right);
            QVERIFY(isDrawn(canvas, moment.address, moment.length) && canvas.cells().size() < 700);
        }
        user.key(Qt::Key_F);
        QVERIFY(isDrawn(canvas, 0, Units{1} << 29));
        QVERIFY(std::ranges::count(canvas.cells(), BuddyCell::Kind::Folded, &BuddyCell::kind) > 0);
    }

    void theDocumentDrivesTheSpace() {
        WindowDriver user;
        user.key(Qt::Key_4, Qt::ControlModifier);
        QTest::mouseClick(&user.find<QPushButton>(), Qt::LeftButton);
        user.settle();
        user.key(Qt::Key_Right);
        VERIFY_CONTAINS(sentence(user), "For step 0 (Conv): input needs");
        auto& plan = user.find<PlanCanvas>(u"Driving plan"_s);
        const Box box = plan.scene()->boxOf(itemNamed(plan.scene()->problem(), "cat1"));
        QTest::mouseClick(&plan, Qt::LeftButton, {}, toQRect(plan.viewport().rectOf(box)).center().toPoint());
        VERIFY_CONTAINS(sentence(user), "For step 15 (Concat): cat1 needs");
        QTest::keyClick(&user.find<QComboBox>(u"Mode"_s), Qt::Key_Down);
        user.settle();
        QVERIFY(user.document().options.buddyTrim == false && !user.find<BuddyView>().frame().run->config().trim);
    }

    void exportsAFigureForEachRequest() {
        WindowDriver user(u":/samples/buddy/textbook.json"_s);
        user.chooseMenuItem(u"Export a Figure for Each Request…"_s);
        user.answerFileDialog(user.folder.filePath(u"slide.svg"_s));
        VERIFY_CONTAINS(contentOf(user.folder.filePath(u"slide-007.svg"_s)), "7. alloc E 75 KiB");
        QVERIFY(QFile::exists(user.folder.filePath(u"slide-010.svg"_s)) &&
                !QFile::exists(user.folder.filePath(u"slide-011.svg"_s)));
    }
};

REGISTER_TEST(BuddyViewTest)
#include "buddy_view_test.moc"
