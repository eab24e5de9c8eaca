#include "tests/reference/generators.h"
#include "tests/support/registry.h"
#include "tests/support/window_driver.h"
#include "ui/allocator/allocator_tab.h"
#include "ui/compare/compare_tab.h"
#include "ui/panels/tensor_table.h"

#include <QApplication>
#include <QClipboard>
#include <QComboBox>
#include <QDir>
#include <QLabel>
#include <QMessageBox>
#include <QToolButton>

using namespace stowage;
using namespace stowage::test;
using namespace stowage::ui;

namespace {

QString fiveBoxesPath() {
    return u":/samples/five_boxes.json"_s;
}

std::string lifeOf(const WindowDriver& user, std::string_view name) {
    return formatSteps(user.scene().problem().items[itemNamed(user.scene().problem(), name)].life);
}

QPointF steps(const WindowDriver& user, double count) {
    return {count * user.canvas().viewport().pixelsPerStep(), 0};
}

QPointF rightEnd(const WindowDriver& user, std::string_view name) {
    return {user.rectOf(name).right() - 2, user.rectOf(name).center().y()};
}

void editAtRandom(WindowDriver& user, std::mt19937& random) {
    const Problem& problem = user.scene().problem();
    const std::string name = nameOf(problem, static_cast<ItemId>(random() % problem.items.size()));
    const QPointF reach(static_cast<int>(random() % 200) - 100, static_cast<int>(random() % 60) - 30);
    const QRectF box = user.rectOf(name);
    user.click(name);
    switch (random() % 9) {
    case 0: user.drag(box.center(), box.center() + reach); break;
    case 1: user.drag(box.center(), box.center() + reach, Qt::AltModifier); break;
    case 2: user.drag({box.center().x(), box.top() + 1}, box.topLeft() + reach); break;
    case 3: user.key(Qt::Key_Left, Qt::ShiftModifier); break;
    case 4: user.key(Qt::Key_Delete); break;
    case 5: user.key(Qt::Key_D, Qt::ControlModifier); break;
    case 6: user.key(Qt::Key_BracketRight); break;
    case 7: user.key(Qt::Key_T, Qt::ControlModifier); break;
    default:
        user.typeInto(u"Align"_s, QString::number(1U << (random() % 6)));
        user.key(Qt::Key_Return);
        user.canvas().setFocus();
    }
}

}  // namespace

class WorkbenchTest : public QObject {
    Q_OBJECT

private slots:
    void aDragIsLiveAndOneUndoStep() {
        WindowDriver user(fiveBoxesPath());
        const Viewport axes = user.canvas().viewport();
        const Bytes arena = user.scene().solution().total();
        const QPointF grip = rightEnd(user, "A");
        user.pressAndMove(grip, grip + steps(user, 3));
        QCOMPARE(lifeOf(user, "A"), "steps 0–5");
        QVERIFY(user.scene().solution().total() > arena && user.canvas().viewport() == axes);
        QTest::mouseRelease(&user.canvas(), Qt::LeftButton);
        QVERIFY(user.canvas().viewport() != axes);
        QCOMPARE(user.bench.session.history().count(), 1);
        user.key(Qt::Key_Z, Qt::ControlModifier);
        QCOMPARE(user.scene().solution().total(), arena);
        user.key(Qt::Key_Y, Qt::ControlModifier);
        QCOMPARE(lifeOf(user, "A"), "steps 0–5");
    }

    void escapeCancelsADrag() {
        WindowDriver user(fiveBoxesPath());
        const Document before = user.document();
        user.pressAndMove(user.rectOf("B").center(), user.rectOf("B").center() + steps(user, 2));
        QCOMPARE(lifeOf(user, "B"), "steps 3–6");
        user.key(Qt::Key_Escape);
        QTest::mouseRelease(&user.canvas(), Qt::LeftButton);
        QVERIFY(user.document() == before && user.bench.session.history().count() == 0);
    }

    void theTopResizesAndCtrlPinsOrDraws() {
        WindowDriver user(fiveBoxesPath());
        const QRectF a = user.rectOf("A");
        user.drag({a.center().x(), a.top() + 2}, {a.center().x(), a.top() + 2 + a.height() / 2});
        QVERIFY(std::abs(*tensorNamed(user.document(), "A").size - 2048) <= 128);

        user.drag(user.rectOf("D").center(), user.rectOf("D").center() - QPointF(0, 30), Qt::ControlModifier);
        const Bytes pin = tensorNamed(user.document(), "D").pin.value_or(-1);
        QCOMPARE(user.scene().boxOf(itemNamed(user.scene().problem(), "D")).offset, pin);

        const QPointF corner(user.canvas().viewport().xOf(1.5), 8);
        user.drag(corner, corner + steps(user, 2) + QPointF(0, 40), Qt::ControlModifier);
        QCOMPARE(user.selectedNames(), "new");
        QCOMPARE(lifeOf(user, "new"), "steps 1–3");
    }

    void keysMoveTheWholeSelection() {
        WindowDriver user(fiveBoxesPath());
        user.click("B");
        user.click("C", Qt::ControlModifier);
        user.key(Qt::Key_Right);
        user.key(Qt::Key_Right, Qt::ShiftModifier);
        user.key(Qt::Key_Left, Qt::ControlModifier);
        QCOMPARE(lifeOf(user, "B") + lifeOf(user, "C"), "steps 1–6steps 3–7");
        user.click("A");
        user.key(Qt::Key_Left);
        VERIFY_CONTAINS(user.refusal(), "cannot start before step 0");
    }

    void aShortenedLifetimeIsAWhatIfUntilItIsPutBack() {
        WindowDriver user;
        const Document before = user.document();
        user.click("enc1b");
        user.key(Qt::Key_Left, Qt::ShiftModifier);
        VERIFY_CONTAINS(user.scene().warnings().at(0), "what-if");
        user.key(Qt::Key_Right, Qt::ShiftModifier);
        QVERIFY(user.document() == before);
    }

    void theInspectorTakesTypedValuesAndRefusesInPlace() {
        WindowDriver user(fiveBoxesPath());
        user.click("A");
        user.key(Qt::Key_Return);
        user.type(u"1.5 KiB"_s);
        user.key(Qt::Key_Return);
        QCOMPARE(tensorNamed(user.document(), "A").size, 1536);
        user.key(Qt::Key_F2);
        user.type(u"B"_s);
        user.key(Qt::Key_Return);
        VERIFY_CONTAINS(user.refusal(), "Two tensors are named");
        QCOMPARE(user.window.focusWidget()->property("kind").toString(), u"refused"_s);
        user.key(Qt::Key_Escape);

        for (const char* name : {"A", "B"}) {
            user.click(name);
            user.typeInto(u"Offset"_s, u"0"_s);
            user.key(Qt::Key_Return);
        }
        VERIFY_CONTAINS(user.scene().warnings().at(0), "'B' (2,048 B at 0) overlaps 'A'");
    }

    void halfTypedTextNeverReachesAnotherTensor() {
        WindowDriver user(fiveBoxesPath());
        const Document before = user.document();
        user.click("A");
        user.key(Qt::Key_Return);
        user.type(u"7"_s);
        user.bench.selection.set({TensorId{1}});
        user.key(Qt::Key_Return);
        QVERIFY(user.document() == before);
    }

    void theTableEditsTheSameValues() {
        WindowDriver user(fiveBoxesPath());
        auto& table = user.find<TensorTable>();
        QTest::mouseClick(table.viewport(), Qt::LeftButton, {},
                          table.visualRect(table.model()->index(1, TensorModel::Last)).center());
        user.key(Qt::Key_Return);
        user.type(u"0"_s);
        user.key(Qt::Key_Return);
        VERIFY_CONTAINS(user.refusal(), "cannot end at step 0");
        user.typeInto(u"Cell"_s, u"7"_s);
        user.key(Qt::Key_Return);
        QCOMPARE(lifeOf(user, "B"), "steps 1–7");
        QVERIFY(table.hasFocus());
    }

    void optionsAreEditsToo() {
        WindowDriver user;
        user.typeInto(u"Reserve"_s, u"100k"_s);
        user.key(Qt::Key_Return);
        VERIFY_CONTAINS(user.summary(), "Capacity: cannot fit, proved · 4 KiB over");
        QTest::keyClick(&user.find<QComboBox>(u"Inputs and outputs"_s), Qt::Key_Down);
        user.settle();
        QCOMPARE(lifeOf(user, "input"), "steps 0–19");
        user.key(Qt::Key_Z, Qt::ControlModifier);
        user.key(Qt::Key_Z, Qt::ControlModifier);
        QVERIFY(user.document() == user.bench.session.asOpened());
    }

    void aBudgetIsTypedWithoutTheMouse() {
        WindowDriver user;
        user.key(Qt::Key_C, Qt::AltModifier);
        user.type(u"96 KiB"_s);
        user.key(Qt::Key_Return);
        QCOMPARE(user.document().options.capacity.at(allPools), 96 * 1024);
    }

    void rowsGoToASpreadsheetAndBack() {
        WindowDriver user(fiveBoxesPath());
        user.click("A");
        user.key(Qt::Key_C, Qt::ControlModifier);
        QString rows = QApplication::clipboard()->text();
        VERIFY_CONTAINS(rows.toStdString(), "\nA\t4096\t0\t2\t");
        QApplication::clipboard()->setText(rows.replace(u"4096\t0"_s, u"1 KiB\t0"_s) + u"F\t10\t1\t2\r\n"_s);
        user.key(Qt::Key_V, Qt::ControlModifier);
        QCOMPARE(user.selectedNames(), "A F");
        QCOMPARE(tensorNamed(user.document(), "A").size, 1024);

        user.key(Qt::Key_N, Qt::ControlModifier);
        user.answerQuestion(QMessageBox::Discard);
        QApplication::clipboard()->setText(u"x\t2,048\t0\t1\ny\t1\t1\t2"_s);
        user.key(Qt::Key_V, Qt::ControlModifier);
        QCOMPARE(user.scene().solution().total(), 2049);

        QApplication::clipboard()->setText(QString::fromStdString(contentOf(u":/samples/unet.json"_s)));
        user.key(Qt::Key_V, Qt::ControlModifier);
        VERIFY_CONTAINS(user.refusal(), "lacks a size, a first or a last step");
    }

    void randomEditsUndoToTheSavedBytes() {
        for (const unsigned seed : {1U, 2U}) {
            WindowDriver user(seed == 1 ? u":/samples/unet.json"_s : u":/samples/transformer_block.json"_s);
            const std::string saved = savedText(user.document());
            std::mt19937 random(seed);
            for (int edit = 0; edit < 30; ++edit) editAtRandom(user, random);
            const std::string edited = savedText(user.document());
            QCOMPARE(savedText(documentIn(edited)), edited);
            const int count = user.bench.session.history().count();
            QVERIFY(count > 15);
            for (int edit = 0; edit < count; ++edit) user.key(Qt::Key_Z, Qt::ControlModifier);
            QCOMPARE(savedText(user.document()), saved);
            for (int edit = 0; edit < count; ++edit) user.key(Qt::Key_Y, Qt::ControlModifier);
            QCOMPARE(savedText(user.document()), edited);
        }
    }

    void anImportIsSavedElsewhereAndClosingAsks() {
        WindowDriver user;
        const std::string csv = "id,lower,upper,size\na,0,2,1000\n";
        const QString source = user.openText(u"source.csv"_s, csv);
        user.key(Qt::Key_T, Qt::ControlModifier);
        QVERIFY(!user.window.close());
        user.answerQuestion(QMessageBox::Cancel);
        user.key(Qt::Key_S, Qt::ControlModifier);
        user.answerFileDialog(source);
        VERIFY_CONTAINS(user.notice(), "never overwritten");
        QCOMPARE(contentOf(source), csv);

        const QString path = user.folder.filePath(u"mine.json"_s);
        user.key(Qt::Key_S, Qt::ControlModifier);
        user.answerFileDialog(path);
        QVERIFY(!user.window.isWindowModified() && user.window.windowTitle().startsWith(u"mine"_s));
        user.key(Qt::Key_T, Qt::ControlModifier);
        user.window.close();
        user.answerQuestion(QMessageBox::Save);
        QVERIFY(!user.window.isVisible());
        QCOMPARE(documentIn(contentOf(path)).tensors.size(), 3U);
    }

    void unsavedWorkIsOfferedBackAfterACrash() {
        const OffscreenWarningFilter warningFilter;
        const QTemporaryDir folder;
        QSettings settings(folder.filePath(u"settings.ini"_s), QSettings::IniFormat);
        std::string work;
        Script script;
        {
            Workbench bench(settings);
            const MainWindow neverClosed(bench);
            bench.session.open(must(loadFile(fiveBoxesPath(), {})));
            must(bench.session.perform({}, removalOf(bench.session.document(), {TensorId{0}})));
            work = savedText(bench.session.document());
            ScriptSession& scripts = neverClosed.findChild<AllocatorTab*>()->session();
            must(scripts.append(u"A 100, B 240"_s));
            script = scripts.script();
            QTRY_COMPARE(QDir(folder.filePath(u"recovery"_s)).entryList({u"*.json"_s}).size(), 2);
        }
        Workbench bench(settings);
        MainWindow window(bench);
        window.show();
        for (int offer = 0; offer < 2; ++offer) {
            QApplication::processEvents();
            for (QToolButton* button : window.findChildren<QToolButton*>()) {
                if (button->text() == u"Restore" && button->isVisible()) QTest::mouseClick(button, Qt::LeftButton);
            }
        }
        QCOMPARE(savedText(bench.session.document()), work);
        const ScriptSession& scripts = window.findChild<AllocatorTab*>()->session();
        QVERIFY(scripts.script() == script);
        QVERIFY(bench.session.hasUnsavedWork() && scripts.hasUnsavedWork());
    }

    void aLargePlanIsMarkedStaleUntilItCatchesUp() {
        WindowDriver user;
        user.openText(u"large.json"_s, savedText(inferenceProblem(12'000)));
        user.bench.selection.set({TensorId{5}});
        QTest::keyClick(&user.canvas(), Qt::Key_Right);
        QVERIFY(user.bench.planJob.isLagging() && !user.find<QWidget>(u"Summary"_s).isEnabled());
        user.settle();
        QVERIFY(user.scene().problem().document == user.document());

        const Document sound = user.document();
        must(user.bench.editor.setField(TensorId{5}, Field::Size, QString::number(maxBytes - 1)));
        user.settle();
        VERIFY_CONTAINS(user.notice(), "taken back");
        QVERIFY(user.document() == sound && !user.bench.session.history().canRedo());
    }

    void aPlannersRefusalShowsUntilThereIsAPlanAgain() {
        WindowDriver user(fiveBoxesPath());
        user.bench.session.choosePlanner("buddy");
        user.settle();
        user.click("A");
        user.key(Qt::Key_P, Qt::ControlModifier);
        VERIFY_CONTAINS(user.notice(), "cannot honour pins");
        QVERIFY(!user.bench.planJob.sceneIsCurrent());
        user.key(Qt::Key_Z, Qt::ControlModifier);
        QCOMPARE(user.notice(), "");
    }

    void aPickFromAnOutdatedPictureIsDropped() {
        WindowDriver user(fiveBoxesPath());
        user.click("A");
        user.key(Qt::Key_P, Qt::ControlModifier);
        user.bench.session.choosePlanner("buddy");
        user.click("B");
        user.key(Qt::Key_Delete);
        user.click("E");
        user.bench.session.choosePlanner("auto");
        user.settle();
        QVERIFY(user.bench.selection.all().empty());
    }

    void anOpenEndedLifetimeFollowsThePointer() {
        WindowDriver user;
        user.openText(u"open.csv"_s, "name,first,last,size\na,0,9,8\nb,2,-1,8\nc,0,0,8\n");
        user.drag(user.rectOf("b").center(), user.rectOf("b").center() + steps(user, 2));
        QCOMPARE(lifeOf(user, "b"), "steps 4–11");
    }

    void boxesSlideUnlessMotionIsOff() {
        WindowDriver user;
        user.key(Qt::Key_BracketLeft);
        QVERIFY(!user.canvas().isMoving());
        user.bench.appearance.setMotion(true);
        bool slid = false;
        connect(&user.bench.planJob, &PlanJob::sceneChanged, [&] { slid = slid || user.canvas().isMoving(); });
        user.key(Qt::Key_BracketLeft);
        QVERIFY(slid);
        QTRY_VERIFY(!user.canvas().isMoving());
    }

    void aDecisionIsShownWholeInLargeText() {
        WindowDriver user(u":/samples/xnnpack_loses.json"_s);
        user.chooseMenuItem(u"Large Text"_s);
        const auto& sentence = user.find<QLabel>(u"Decision"_s);
        for (int turn = 1; turn <= 6; ++turn) {
            user.key(Qt::Key_Period);
            QTRY_VERIFY(sentence.text().startsWith(QString::number(turn)));
            QTRY_VERIFY(sentence.heightForWidth(sentence.width()) <= sentence.height());
        }
    }

    void aPlannerIsReplayedByKeyboard() {
        WindowDriver user(u":/samples/xnnpack_loses.json"_s);
        const auto& sentence = user.find<QLabel>(u"Decision"_s);
        user.key(Qt::Key_Period);
        QTRY_VERIFY(sentence.text().startsWith(u"1 of 6: A "_s));
        user.key(Qt::Key_Period);
        user.key(Qt::Key_Period);
        VERIFY_CONTAINS(sentence.text().toStdString(), "where XNNPACK never looks");
        QCOMPARE(
            visibleShapes(user.scene(), user.canvas().viewport(), user.canvas().paintOptions().displace).boxes.size(),
            2U);
        user.key(Qt::Key_Comma);
        QVERIFY(sentence.text().startsWith(u"2 of 6: B "_s));
        user.key(Qt::Key_Greater);
        QVERIFY(!user.canvas().paintOptions().displace);
    }

    void comparesPlannersAndThenEdits() {
        WindowDriver user(u":/samples/xnnpack_loses.json"_s);
        auto& page = user.find<CompareTab>();
        const auto comparison = [&] {
            return user.find<QWidget>(u"Comparison"_s).accessibleDescription().toStdString();
        };
        user.key(Qt::Key_2, Qt::ControlModifier);
        QTRY_VERIFY(page.isReady());
        VERIFY_CONTAINS(comparison(), "27,648 B: +27 KiB");
        auto& left = user.find<PlanCanvas>(u"Left plan"_s);
        user.key(Qt::Key_Plus);
        QVERIFY(left.viewport().steps == page.canvas().viewport().steps &&
                left.viewport().heights == page.canvas().viewport().heights);
        user.key(Qt::Key_F);
        QTest::mouseClick(&left, Qt::LeftButton, {},
                          toQRect(left.viewport().rectOf(left.scene()->boxOf(ItemId{0}))).center().toPoint());
        QCOMPARE(user.selectedNames(), "A");

        user.key(Qt::Key_Delete);
        QTRY_VERIFY(page.isReady());
        QCOMPARE(user.find<QComboBox>(u"Left"_s).currentText(), u"Before the edits"_s);
        VERIFY_CONTAINS(comparison(), "1 removed");
        user.key(Qt::Key_E, Qt::ControlModifier | Qt::ShiftModifier);
        user.answerFileDialog(user.folder.filePath(u"both.svg"_s));
        VERIFY_CONTAINS(contentOf(user.folder.filePath(u"both.svg"_s)), "After the edits");
    }
};

REGISTER_TEST(WorkbenchTest)
#include "workbench_test.moc"
