#include "tests/support/registry.h"
#include "tests/support/window_driver.h"
#include "ui/scene/search.h"
#include "ui/timeline/call_tree_view.h"
#include "ui/timeline/timeline_chart.h"

#include <QLineEdit>

using namespace stowage;
using namespace stowage::test;
using namespace stowage::ui;

namespace {

void showTimeline(WindowDriver& user) {
    user.canvas().setFocus();
    user.key(Qt::Key_6, Qt::ControlModifier);
    const auto isReady = [&] {
        return user.window.body().currentTab().figure({{400, 300}, user.bench.theme()}).has_value();
    };
    if (!QTest::qWaitFor(isReady)) throw std::runtime_error("the timeline did not appear");
}

std::string describedBy(const WindowDriver& user, const QString& strip) {
    return user.find<QWidget>(strip).accessibleDescription().toStdString();
}

}  // namespace

class TrainingViewTest : public QObject {
    Q_OBJECT

private slots:
    void theTimelineAndTheCallTreeFollowTheUser() {
        WindowDriver user(u":/samples/traces/training_batch8.json.gz"_s);
        QCOMPARE(user.scene().colouring().legend.front().label, "parameters");
        QCOMPARE(user.bench.explanationJob.report()->groups.front().label, "activations");
        showTimeline(user);
        const Problem& problem = user.scene().problem();
        auto& calls = user.find<CallTreeView>();
        const auto& nodes = calls.tree()->tree.nodes;
        QCOMPARE(nodes.front().size, problem.live.peak);

        const std::size_t block = std::ranges::find(nodes, "Block_1", &CallTree::Node::label) - nodes.begin();
        QTest::mouseClick(&calls, Qt::LeftButton, {}, calls.rectOf(block).center().toPoint());
        QCOMPARE(user.bench.selection.all().size(), nodes[block].itemCount);
        QVERIFY(calls.holdsSelection(nodes[block].parent));
        user.key(Qt::Key_Down);
        QCOMPARE(user.bench.selection.all().size(), nodes[block + 1].itemCount);
        user.key(Qt::Key_Return);
        QVERIFY(calls.rectOf(block).isNull());

        auto& chart = static_cast<TimelineChart&>(user.find<QWidget>(u"Timeline"_s));
        const Lifetime update = problem.document.trace->phases.back().steps;
        const Step middle = (update.first + update.last) / 2;
        const double inSteps = chart.plot().xOf(middle);
        QTest::mouseClick(&chart, Qt::LeftButton, {}, QPoint(qRound(inSteps), 50));
        const Step step = user.bench.explanationJob.stepIn(problem);
        QVERIFY(update.contains(step));
        QTRY_COMPARE(calls.tree()->tree.nodes.front().size, problem.live.at(step));
        VERIFY_CONTAINS(describedBy(user, u"Timeline summary"_s), "optimizer");
        // The optimizer has half of all events, but takes little of the time.
        QTest::keyClick(&user.find<QComboBox>(u"Axis"_s), Qt::Key_Down);
        QVERIFY(chart.plot().xOf(middle) > inSteps);
    }

    void findKnowsCategoriesModulesAndLabels() {
        const WindowDriver user(u":/samples/traces/training_batch4.json.gz"_s);
        QCOMPARE(search(user.scene(), "parameters").size(), 26U);
        QVERIFY(!search(user.scene(), "FeedForward_2").empty());
        QVERIFY(!search(user.scene(), "Optimizer.step#").empty());
    }

    void fromOutOfMemoryToAReport() {
        WindowDriver user(u":/samples/traces/training_batch64_oom.json.gz"_s);
        QCOMPARE_LE(user.window.minimumSizeHint().width(), 1280);
        user.typeInto(u"Capacity"_s, u"512 MiB"_s);
        user.key(Qt::Key_Return);
        user.key(Qt::Key_5, Qt::ControlModifier);
        user.typeInto(u"Value in this run"_s, u"64"_s);
        user.typeInto(u"Value in the second run"_s, u"4"_s);
        user.key(Qt::Key_Return);
        user.answerFileDialog(sourcePath(u"samples/traces/training_batch4.json.gz"_s));
        QTRY_VERIFY(describedBy(user, u"Sweep summary"_s).find("batch = 42") != std::string::npos);

        user.window.body().showTab("plan");
        user.awaitAdvice();
        const QString apply = u"Apply: Checkpoint Block"_s;
        QTest::mouseClick(&user.find<QToolButton>(apply), Qt::LeftButton);
        user.settle();
        QCOMPARE(user.find<QLineEdit>(u"Checkpoint"_s).text(), u"Block"_s);
        VERIFY_CONTAINS(user.summary(), "would fit");
        VERIFY_CONTAINS(user.summary(), "with Block checkpointed");

        const QString report = user.folder.filePath(u"report.html"_s);
        user.chooseMenuItem(u"Export Report as HTML…"_s);
        user.answerFileDialog(report);
        QTRY_VERIFY_WITH_TIMEOUT(QFileInfo::exists(report), 60'000);
        VERIFY_CONTAINS(contentOf(report), "Largest that fits");
    }

    void aComparisonLeadsWithTheChangeByCategory() {
        WindowDriver user(u":/samples/traces/training_batch4.json.gz"_s);
        user.window.body().showTab("compare");
        user.typeInto(u"Checkpoint"_s, u"Block"_s);
        user.key(Qt::Key_Return);
        QTRY_VERIFY(describedBy(user, u"Comparison"_s).find("At the peak: activations −") != std::string::npos);
        QVERIFY(describedBy(user, u"Comparison"_s).starts_with("Peak"));
    }

    void aMistypedClassIsRefused() {
        WindowDriver user(u":/samples/traces/training_batch64_oom.json.gz"_s);
        user.typeInto(u"Checkpoint"_s, u"Blok"_s);
        user.key(Qt::Key_Return);
        VERIFY_CONTAINS(WindowDriver::refusal() + user.notice(), "no module 'Blok'");
        QVERIFY(user.document().options.checkpoint.empty());
    }
};

REGISTER_TEST(TrainingViewTest)
#include "training_view_test.moc"
