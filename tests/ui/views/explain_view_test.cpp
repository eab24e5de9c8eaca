#include "tests/support/registry.h"
#include "tests/support/window_driver.h"
#include "ui/canvas/paint_helpers.h"
#include "ui/compare/compare_tab.h"
#include "ui/explain/live_list.h"
#include "ui/graph/graph_tab.h"

#include <QAbstractItemModelTester>
#include <QComboBox>

using namespace stowage;
using namespace stowage::test;
using namespace stowage::ui;

namespace {

constexpr auto threeBranches = ":/samples/order.json"_L1;

void apply(WindowDriver& user, const QString& title) {
    user.awaitAdvice();
    user.settle();
    QTest::mouseClick(&user.find<QToolButton>(u"Apply: "_s + title), Qt::LeftButton);
    user.settle();
}

std::string opAtStep(const WindowDriver& user, Step step) {
    return opAt(user.document(), step)->name;
}

}  // namespace

class ExplainViewTest : public QObject {
    Q_OBJECT

private slots:
    void theListFollowsTheStep() {
        WindowDriver user(threeBranches);
        const QAbstractItemModel& list = *user.find<LiveList>().model();
        QCOMPARE(list.rowCount(), 4);
        QCOMPARE(list.index(0, 0).data(Qt::AccessibleDescriptionRole),
                 u"48 KiB · 38%, held for step 3, idle for 2 steps"_s);
        const Viewport view = user.canvas().viewport();
        QTest::mouseClick(&user.canvas(), Qt::LeftButton, {}, QPointF(view.xOf(0.5), view.plot.top + 4).toPoint());
        user.settle();
        QCOMPARE(list.rowCount(), 2);
    }

    void adviceIsAppliedInOneStep() {
        WindowDriver user(threeBranches);
        const Document before = user.document();
        apply(user, u"Reorder operators"_s);
        QCOMPARE(user.scene().solution().total(), 62 * 1024);
        apply(user, u"Halve the precision of wide_a"_s);
        VERIFY_CONTAINS(user.scene().warnings().at(0), "what-if");
        for (int step = 0; step < 2; ++step) user.key(Qt::Key_Z, Qt::ControlModifier);
        QVERIFY(user.document() == before);
    }

    void anOperatorIsDraggedByItsLabel() {
        WindowDriver user(threeBranches);
        const Viewport view = user.canvas().viewport();
        const auto label = [&](double step) { return QPointF(view.xOf(step + 0.5), view.plot.bottom + 20); };
        user.drag(label(3), label(0));
        user.settle();
        QCOMPARE(opAtStep(user, 1), "shrink_a");
        QCOMPARE(user.bench.session.history().count(), 1);

        user.pressAndMove(label(2), label(3));
        QCOMPARE(opAtStep(user, 3), "expand_b");
        user.key(Qt::Key_Escape);
        QCOMPARE(opAtStep(user, 2), "expand_b");
    }

    void anOperatorIsMovedInTheGraph() {
        WindowDriver user(threeBranches);
        user.key(Qt::Key_3, Qt::ControlModifier);
        user.settle();
        auto& graph = user.find<GraphCanvas>();
        const QPoint from = toQRect(graph.parts().boxOf(OpId{3})).center().toPoint();
        const QPoint step(qRound(graph.parts().viewport().pixelsPerStep()), 0);
        QTest::mousePress(&graph, Qt::LeftButton, {}, from);
        for (const int steps : {1, 2}) {
            QTest::mouseMove(&graph, from - steps * step);
            user.settle();
        }
        QTest::mouseRelease(&graph, Qt::LeftButton, {}, from - 2 * step);
        QCOMPARE(opAtStep(user, 1), "shrink_a");

        QTest::mouseClick(&graph, Qt::LeftButton, {}, toQRect(graph.parts().boxOf(OpId{1})).center().toPoint());
        user.key(Qt::Key_Left, Qt::ControlModifier);
        VERIFY_CONTAINS(user.refusal(), "allow only steps 1–5");
        user.key(Qt::Key_Right, Qt::ControlModifier);
        QCOMPARE(opAtStep(user, 2), "shrink_a");
    }

    void aLaterFileIsCompared() {
        WindowDriver user(threeBranches);
        Document later = user.document();
        later.tensors.edit(TensorId{1}).size = 1024;
        writeFile(user.folder.filePath(u"later.json"_s), savedText(later));
        auto& page = user.find<CompareTab>();
        QAbstractItemModel& changes = *user.find<QTableView>(u"Changes"_s).model();
        const QAbstractItemModelTester tester(&changes);
        user.key(Qt::Key_2, Qt::ControlModifier);
        QTRY_VERIFY(page.isReady());
        QTest::keyClick(&user.find<QComboBox>(u"Left"_s), Qt::Key_End);
        user.answerFileDialog(user.folder.filePath(u"later.json"_s));
        QTRY_VERIFY(page.parts().table && page.parts().table->isVisible());
        VERIFY_CONTAINS(user.find<QWidget>(u"Comparison"_s).accessibleDescription().toStdString(),
                        "Peak · -45,056 B: −44 KiB");
        QCOMPARE(changes.index(0, 3).data(), u"−48 KiB"_s);
    }

    void aModelIsExportedWithItsPlan() {
        WindowDriver user(sourcePath(u"samples/tflite/classifier.tflite"_s));
        const Bytes total = user.scene().solution().total();
        user.key(Qt::Key_E, Qt::ControlModifier);
        user.answerFileDialog(user.folder.filePath(u"planned.tflite"_s));
        QTRY_VERIFY(user.notice().find("kernel scratch") != std::string::npos);
        user.open(user.folder.filePath(u"planned.tflite"_s));
        QCOMPARE(user.scene().solution().planner().id, "recorded");
        QCOMPARE(user.scene().solution().total(), total);
    }
};

REGISTER_TEST(ExplainViewTest)
#include "explain_view_test.moc"
