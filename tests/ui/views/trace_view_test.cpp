#include "core/verify/verdict.h"
#include "tests/support/registry.h"
#include "tests/support/window_driver.h"
#include "ui/canvas/annotation_strip.h"
#include "ui/canvas/axes_painter.h"
#include "ui/canvas/live_strip.h"
#include "ui/explain/live_list.h"
#include "ui/look/strings.h"

#include <QAbstractItemModelTester>
#include <QClipboard>
#include <QComboBox>
#include <QLabel>
#include <QPlainTextEdit>

using namespace stowage;
using namespace stowage::test;
using namespace stowage::ui;

namespace {

constexpr auto fragmented = ":/samples/traces/fragmented.pickle"_L1;

std::string textOf(const WindowDriver& user, const QString& label) {
    return user.find<QLabel>(label).text().toStdString();
}

void clickRow(WindowDriver& user, int row) {
    auto& list = user.find<LiveList>();
    QTest::mouseClick(list.viewport(), Qt::LeftButton, {}, list.visualRect(list.model()->index(row, 0)).center());
    user.settle();
}

}  // namespace

class TraceViewTest : public QObject {
    Q_OBJECT

private slots:
    void aFailedRunOpensAtItsFailure() {
        WindowDriver user(u":/samples/traces/out_of_memory.pickle"_s);
        QCOMPARE(user.scene().solution().planner().id, "recorded");
        QCOMPARE(user.scene().colouring().by, ColourBy::Category);
        VERIFY_CONTAINS(textOf(user, u"Blame"_s), "Demand: train.py:10 backward asked for 400 MiB");
        QCOMPARE(textOf(user, u"Reserved"_s), "120 MiB");

        user.key(Qt::Key_P);
        user.settle();
        QCOMPARE(textOf(user, u"Live"_s), "220 MiB");
        user.key(Qt::Key_O);
        user.settle();
        QCOMPARE(textOf(user, u"Live"_s), "120 MiB");

        QTest::keyClick(&user.find<QComboBox>(u"Device"_s), Qt::Key_Up);
        user.settle();
        QCOMPARE(user.document().options.pool, "cuda:0");
        QCOMPARE(textOf(user, u"Live"_s), "92 MiB");
        QVERIFY(!user.bench.session.hasUnsavedWork());
    }

    void aTraceFitsASmallScreenInLargeText() {
        WindowDriver user(u":/samples/traces/out_of_memory.pickle"_s);
        user.chooseMenuItem(u"Large Text"_s);
        user.settle();
        QCOMPARE_LE(user.window.minimumSizeHint().width(), 1280);
        QCOMPARE_LE(user.window.minimumSizeHint().height(), 720);
    }

    void theBlocksThatSplitTheSpaceLeadToTheirStack() {
        WindowDriver user(fragmented);
        const QAbstractItemModelTester tester(user.find<LiveList>().model());
        VERIFY_CONTAINS(textOf(user, u"Blame"_s), "Fragmentation");
        clickRow(user, 0);
        VERIFY_CONTAINS(user.selectedNames(), "train.py:52");
        QVERIFY(user.find<QPlainTextEdit>(u"Call stack"_s).toPlainText().startsWith(u"train.py:52 log_loss\n"_s));
        QTest::mouseClick(&user.button(u"Copy"_s), Qt::LeftButton);
        QVERIFY(QApplication::clipboard()->text().endsWith(u"project/train.py:88 <module>\n"_s));

        user.key(Qt::Key_G);
        user.type(u"3"_s);
        user.key(Qt::Key_Return);
        user.settle();
        QCOMPARE(textOf(user, u"Largest free"_s), "20 MiB");
    }

    void anIterationIsChosenPlannedAndEdited() {
        WindowDriver user(fragmented);
        const Lifetime second = user.scene().annotationRows().at(0).at(1).steps;
        const int x = qRound(user.canvas().viewport().xOf(second.first + 2));
        QTest::mouseClick(&user.find<AnnotationStrip>(), Qt::LeftButton, {}, {x, 5});
        user.settle();
        QCOMPARE(user.document().options.steps, second);
        QCOMPARE(user.canvas().viewport().visibleSteps(), second);

        const Bytes recorded = user.scene().solution().total();
        user.key(Qt::Key_BracketRight);
        user.settle();
        QVERIFY(isOptimal(user.scene().solution()) && user.scene().solution().total() < recorded);

        user.click("train.py:24 #2");
        user.key(Qt::Key_Left, Qt::ShiftModifier);
        user.settle();
        VERIFY_CONTAINS(user.scene().warnings().at(0), "what-if");
        user.key(Qt::Key_Right, Qt::ShiftModifier);
        user.settle();
        QVERIFY(user.scene().warnings().empty());
    }

    void aRangeIsDraggedOrTyped() {
        WindowDriver user(fragmented);
        auto& strip = *user.find<PlanTab>().findChild<LiveStrip*>();
        const auto at = [&](double step) { return QPoint(qRound(user.canvas().viewport().xOf(step)), 20); };
        QTest::mousePress(&strip, Qt::LeftButton, Qt::ShiftModifier, at(30.5));
        QTest::mouseMove(&strip, at(10.5));
        QTest::mouseRelease(&strip, Qt::LeftButton, Qt::ShiftModifier, at(10.5));
        QCOMPARE(ui::uiText(formatSteps(user.document().options.steps.value())), u"steps 10–30"_s);

        user.key(Qt::Key_S, Qt::AltModifier);
        user.type(u"20:"_s);
        user.key(Qt::Key_Return);
        user.settle();
        QCOMPARE(plannedSteps(user.scene().problem()), (Lifetime{20, user.scene().problem().steps - 1}));
    }
};

REGISTER_TEST(TraceViewTest)
#include "trace_view_test.moc"
