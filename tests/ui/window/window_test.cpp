#include "tests/reference/generators.h"
#include "tests/support/registry.h"
#include "tests/support/tflite_builder.h"
#include "tests/support/window_driver.h"
#include "ui/canvas/legend.h"
#include "ui/canvas/live_strip.h"
#include "ui/canvas/plan_figure.h"
#include "ui/panels/inspector.h"
#include "ui/panels/planner_list.h"
#include "ui/panels/tensor_table.h"
#include "ui/window/samples.h"

#include <QAbstractItemModelTester>
#include <QComboBox>
#include <QDialog>
#include <QHeaderView>
#include <QLabel>
#include <QMimeData>
#include <QTableView>
#include <QToolTip>
#include <QXmlStreamReader>

using namespace stowage;
using namespace stowage::test;
using namespace stowage::ui;

namespace {

std::string visibleText(const QWidget& panel) {
    std::string text;
    for (const QLabel* label : panel.findChildren<QLabel*>()) {
        if (label->isVisible()) text += label->text().toStdString() + '\n';
    }
    return text;
}

constexpr std::string_view hostileNames = "id,lower,upper,size\n<b>x</b>&amp;\x01,0,2,1000\n";

}  // namespace

class WindowTest : public QObject {
    Q_OBJECT

private slots:
    void everySampleOpensWithoutComplaint() {
        WindowDriver user;
        const QAbstractItemModelTester tester(user.find<TensorTable>().model());
        for (const Sample& sample : samples) {
            if (sample.group == SampleGroup::Allocators) continue;
            user.chooseMenuItem(uiText(sample.title));
            QCOMPARE(user.bench.session.path(), uiText(sample.path));
            QCOMPARE(user.notice(), "");
            QVERIFY(user.bench.planJob.sceneIsFinal());
        }
    }

    void oneClickSwitchesPlanner() {
        WindowDriver user(u":/samples/xnnpack_loses.json"_s);
        VERIFY_CONTAINS(user.summary(), "Arena · 44,032 B: 43 KiB");
        auto& list = user.find<PlannerList>();
        QCOMPARE(list.item(0)->data(Qt::AccessibleDescriptionRole).toString(), u"16 KiB · optimal"_s);
        QTest::mouseClick(list.viewport(), Qt::LeftButton, {}, list.visualItemRect(list.item(0)).center());
        user.settle();
        VERIFY_CONTAINS(user.summary(), "Waste: none, optimal");
        QCOMPARE(user.find<QComboBox>(u"Planner"_s).currentText(), u"Auto"_s);
        user.key(Qt::Key_BracketRight);
        QCOMPARE(user.scene().solution().planner().id, "breadth");
    }

    void selectionIsLinked() {
        WindowDriver user;
        auto& table = user.find<TensorTable>();
        user.click("enc1b");
        QCOMPARE(table.selectionModel()->selectedRows().value(0).data().toString(), u"enc1b"_s);
        VERIFY_CONTAINS(visibleText(user.find<Inspector>()), "steps 3–14");
        user.click("cat1", Qt::ControlModifier);
        VERIFY_CONTAINS(visibleText(user.find<Inspector>()), "2 tensors");

        table.sortByColumn(TensorModel::Size, Qt::DescendingOrder);
        QCOMPARE(table.selectionModel()->selectedRows().size(), 2);
        table.scrollToTop();
        QTest::mouseClick(table.viewport(), Qt::LeftButton, {}, table.visualRect(table.model()->index(0, 0)).center());
        QCOMPARE(user.selectedNames(), "cat1");
    }

    void aLongTableIsSortedInTheBackground() {
        constexpr int count = 6000;
        std::string csv = "name,size,first,last\n";
        for (int row = 0; row < count; ++row) csv += fmt::format("t{0},{1},{0},{0}\n", row, row + 1);
        WindowDriver user;
        user.openText(u"long.csv"_s, csv);
        auto& table = user.find<TensorTable>();
        const auto firstName = [&] { return table.model()->index(0, TensorModel::Name).data().toString(); };
        user.bench.selection.set({TensorId{count - 1}});
        table.sortByColumn(TensorModel::Name, Qt::AscendingOrder);
        table.sortByColumn(TensorModel::Size, Qt::DescendingOrder);
        user.settle();
        QCOMPARE(firstName(), u"t5999"_s);
        QVERIFY(table.selectionModel()->isRowSelected(0));

        user.chooseMenuItem(u"Delete"_s);
        QCOMPARE(table.model()->rowCount(), count - 1);
        QCOMPARE(firstName(), u"t5998"_s);
    }

    void theTableScrollsToANewTensor() {
        std::string csv = "name,size,first,last\n";
        for (int row = 0; row < 100; ++row) csv += fmt::format("t{0},64,{0},{0}\n", row);
        WindowDriver user;
        user.openText(u"long.csv"_s, csv);
        auto& table = user.find<TensorTable>();
        QTest::mouseClick(table.viewport(), Qt::LeftButton, {}, table.visualRect(table.model()->index(0, 0)).center());
        user.key(Qt::Key_T, Qt::ControlModifier);
        QCOMPARE(table.currentIndex().row(), 100);
        QVERIFY(table.viewport()->rect().contains(table.visualRect(table.currentIndex())));
    }

    void theWheelZoomsAtTheCursor() {
        WindowDriver user;
        const Viewport whole = user.canvas().viewport();
        const QPointF point = user.rectOf("enc1b").center();
        user.wheel(point, 2);
        const Viewport zoomed = user.canvas().viewport();
        QVERIFY(zoomed.steps.length() < whole.steps.length() && zoomed.heights.length() < whole.heights.length());
        QVERIFY(QLineF(user.rectOf("enc1b").center(), point).length() < 0.01);
        user.wheel(point, 1, Qt::ShiftModifier);
        QVERIFY(std::abs(user.canvas().viewport().steps.length() - zoomed.steps.length()) < 1e-9);
        QVERIFY(user.canvas().viewport().heights.length() < zoomed.heights.length());
        user.key(Qt::Key_F);
        QVERIFY(user.canvas().viewport() == whole);
    }

    void theBackgroundAndTheMinimapPan() {
        WindowDriver user;
        const QPointF empty(user.canvas().width() / 2.0, 10);
        user.wheel(empty, 4, Qt::ControlModifier);
        const double before = user.rectOf("enc1b").left();
        user.drag(empty, empty + QPointF(-80, 0));
        QCOMPARE(qRound(user.rectOf("enc1b").left() - before), -80);
        auto& strip = *user.find<PlanTab>().findChild<LiveStrip*>();
        QTest::mouseClick(&strip, Qt::LeftButton, {}, {70, strip.height() / 2});
        QCOMPARE(user.canvas().viewport().steps.from, 0.0);
    }

    void findSelectsAndReturnsToTheCanvas() {
        WindowDriver user;
        user.key(Qt::Key_F, Qt::ControlModifier);
        user.type(u"concat"_s);
        user.key(Qt::Key_Return);
        QCOMPARE(user.selectedNames(), "cat2");
        QVERIFY(user.canvas().hasFocus());
        user.key(Qt::Key_F3);
        QCOMPARE(user.selectedNames(), "cat1");
        user.key(Qt::Key_Escape);
        QCOMPARE(user.selectedNames(), "");
    }

    void theTableShowsLongNumbersWhole() {
        WindowDriver user;
        user.openText(u"long.csv"_s,
                      "name,size,first,last\na,44444444441,0,444444444\nb,44444444441,444444440,444444444\n");
        const auto& table = user.find<QTableView>(u"Tensors"_s);
        for (const int column : {TensorModel::Size, TensorModel::First, TensorModel::Last, TensorModel::Offset})
            QCOMPARE_LE(table.sizeHintForIndex(table.model()->index(1, column)).width(), table.columnWidth(column));
    }

    void oneKeyGoesToThePeakOfALargePlan() {
        WindowDriver user;
        user.openText(u"large.json"_s, savedText(inferenceProblem(20'000)));
        user.key(Qt::Key_P);
        const Lifetime steps = user.canvas().viewport().visibleSteps();
        QVERIFY(steps.contains(user.scene().problem().live.peakStep) && steps.length() < 50);
        VERIFY_CONTAINS(visibleText(user.find<Inspector>()), "100%");
    }

    void theLegendFollowsTheColouringAndSelects() {
        WindowDriver user(u":/samples/transformer_block.json"_s);
        QTest::keyClick(&user.find<QComboBox>(u"Colour by"_s), Qt::Key_End);
        user.settle();
        QCOMPARE(user.scene().colouring().by, ColourBy::Module);
        QTest::mouseClick(user.find<PlanTab>().findChild<Legend*>(), Qt::LeftButton, {}, {5, 8});
        QCOMPARE(user.bench.selection.all().size(), 8U);
        const std::string first = user.selectedNames();
        user.find<PlanTab>().findChild<Legend*>()->setFocus();
        user.key(Qt::Key_Right);
        QVERIFY(user.selectedNames() != first);
        user.key(Qt::Key_Left);
        QCOMPARE(user.selectedNames(), first);
    }

    void aQuestionMarkListsTheKeys() {
        WindowDriver user;
        user.key(Qt::Key_Question);
        VERIFY_CONTAINS(visibleText(user.find<QDialog>()), "Go to the peak");
    }

    void aDroppedModelSaysWhatIsLeftOut() {
        WindowDriver user;
        const QAbstractItemModelTester tester(user.find<QTableView>(u"Left out"_s).model());
        const QString path = user.folder.filePath(u"my model.tflite"_s);
        writeFile(path, buildTflite({{.tensors = {{"x", {8}}, {.name = "w", .constant = true}, {"y", {8}}},
                                      .inputs = {0},
                                      .outputs = {2},
                                      .ops = {{3, {0, 1}, {2}}}}}));
        QMimeData data;
        data.setUrls({QUrl::fromLocalFile(path)});
        // Qt 6.4 has only the constructor that later versions deprecate.
        QT_WARNING_PUSH
        QT_WARNING_DISABLE_DEPRECATED
        QDragEnterEvent enter(QPoint(), Qt::CopyAction, &data, {}, {});
        QT_WARNING_POP
        QDropEvent drop({}, Qt::CopyAction, &data, {}, {});
        QApplication::sendEvent(&user.window, &enter);
        QApplication::sendEvent(&user.window, &drop);
        user.settle();
        VERIFY_CONTAINS(user.summary(), "Not included: kernel scratch and persistent data");
        QCOMPARE(user.find<QTableView>(u"Left out"_s).model()->index(0, 0).data().toString(), u"w"_s);

        user.chooseMenuItem(u"Five boxes"_s);
        user.chooseMenuItem(u"my model.tflite"_s);
        QCOMPARE(user.document().name, "my model");
    }

    void aBadFileLeavesTheOpenDocument() {
        WindowDriver user;
        user.key(Qt::Key_O, Qt::ControlModifier);
        user.answerFileDialog(sourcePath(u"tests/data/malformed/word_as_size.csv"_s));
        VERIFY_CONTAINS(user.notice(), "word_as_size.csv: line 3: tensor 'b': column 'size': 'large'");
        QCOMPARE(user.scene().problem().document.name, "small U-Net");
    }

    void onlyTheLastFileOpenedIsShown() {
        WindowDriver user;
        const QString large = user.folder.filePath(u"large.json"_s);
        writeFile(large, savedText(inferenceProblem(20'000)));
        user.bench.loader.open(large);
        user.open(u":/samples/five_boxes.json"_s);
        QTest::qWait(300);
        QCOMPARE(user.scene().problem().items.size(), 5U);
    }

    void exportsThePlanButNeverOverTheOpenFile() {
        WindowDriver user;
        const QString source = user.openText(u"source.csv"_s, hostileNames);
        user.key(Qt::Key_E, Qt::ControlModifier);
        user.answerFileDialog(user.folder.filePath(u"out"_s));
        QTRY_VERIFY(QFile::exists(user.folder.filePath(u"out.json"_s)));
        QCOMPARE(solved(documentIn(contentOf(user.folder.filePath(u"out.json"_s))), "recorded").total(), 1000);

        user.key(Qt::Key_E, Qt::ControlModifier);
        user.answerFileDialog(source);
        VERIFY_CONTAINS(user.notice(), "this is the file that is open");
        QCOMPARE(contentOf(source), hostileNames);
    }

    void namesStayTextInTooltipsAndFigures() {
        WindowDriver user;
        user.openText(u"names.csv"_s, hostileNames);
        const QPoint point = user.rectOf(user.document().tensors[TensorId{}].name).center().toPoint();
        QHelpEvent hover(QEvent::ToolTip, point, user.canvas().mapToGlobal(point));
        QApplication::sendEvent(&user.canvas(), &hover);
        VERIFY_CONTAINS(QToolTip::text().toStdString(), "&lt;b&gt;x&lt;/b&gt;&amp;amp;");

        user.key(Qt::Key_E, Qt::ControlModifier | Qt::ShiftModifier);
        user.answerFileDialog(user.folder.filePath(u"figure.svg"_s));
        QXmlStreamReader svg(QByteArray::fromStdString(contentOf(user.folder.filePath(u"figure.svg"_s))));
        std::string text;
        while (!svg.atEnd())
            text += svg.readNext() == QXmlStreamReader::Characters ? svg.text().toString().toStdString() : "";
        QVERIFY(!svg.hasError());
        VERIFY_CONTAINS(text, "<b>x</b>&amp;");
    }

    void theDarkThemeIsAppliedAndRemembered() {
        WindowDriver user;
        const auto lightness = [&] { return user.canvas().grab().toImage().pixelColor(1, 1).lightness(); };
        if (user.bench.appearance.isDark()) user.chooseMenuItem(u"Dark Theme"_s);
        QVERIFY(lightness() > 200);
        user.chooseMenuItem(u"Dark Theme"_s);
        QVERIFY(lightness() < 60);
        QVERIFY(user.settings.value("look/dark").toBool());
    }
};

REGISTER_TEST(WindowTest)
#include "window_test.moc"
