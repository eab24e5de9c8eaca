#include "tests/support/registry.h"
#include "tests/support/window_driver.h"
#include "ui/graph/graph_tab.h"
#include "ui/graph/graph_text.h"

#include <QApplication>
#include <QFile>
#include <QHelpEvent>
#include <QTextDocumentFragment>
#include <QToolTip>

#include <fmt/ranges.h>

#include <random>

using namespace stowage;
using namespace stowage::test;
using namespace stowage::ui;

namespace {

// Each op reads up to three of the `reach` latest tensors, and some write two or none.
std::string randomGraph(int ops, int reach, unsigned seed) {
    std::mt19937 random(seed);
    const auto below = [&random](int limit) { return static_cast<int>(random() % static_cast<unsigned>(limit)); };
    std::vector<std::string> tensors;
    const auto declare = [&](std::string_view more) {
        tensors.push_back(fmt::format(R"({{"name": "t{}", "size": {}{}}})", tensors.size(), 16 << below(9), more));
        return fmt::format(R"("t{}")", tensors.size() - 1);
    };
    declare(R"(, "role": "input")");
    std::vector<std::string> steps;
    for (int op = 0; op < ops; ++op) {
        const auto count = static_cast<int>(tensors.size());
        std::vector<std::string> inputs(1 + below(3));
        for (std::string& input : inputs) input = fmt::format(R"("t{}")", count - 1 - below(std::min(count, reach)));
        if (below(10) == 0) inputs.push_back(declare(R"(, "role": "input")"));
        std::vector<std::string> outputs(below(8) == 0 ? 2 * below(2) : 1);
        for (std::string& output : outputs) output = declare("");
        steps.push_back(fmt::format(R"({{"name": "op{}", "inputs": [{}], "outputs": [{}]}})", op,
                                    fmt::join(inputs, ","), fmt::join(outputs, ",")));
    }
    return fmt::format(R"({{"format": "stowage", "version": 1, "planner": "tflm", "tensors": [{}], "ops": [{}]}})",
                       fmt::join(tensors, ","), fmt::join(steps, ","));
}

class GraphUser : public WindowDriver {
public:
    explicit GraphUser(std::string_view sample = "unet") {
        key(Qt::Key_3, Qt::ControlModifier);
        openSample(sample);
    }

    // Under a sequential planner, so that the ops are those of the file.
    void openSample(std::string_view name) {
        bench.loader.open(uiText(":/samples/{}.json", name), {.planner = "tflm"});
        settle();
    }

    GraphCanvas& view() const { return find<GraphCanvas>(); }
    const GraphLayout& layout() const { return *view().graph().layout; }
    const Problem& problem() const { return scene().problem(); }
    Span steps() const { return view().parts().viewport().steps; }

    OpId op(std::string_view name) const {
        for (const OpId id : problem().graph.ops.ids()) {
            if (problem().graph.ops[id].name == name) return id;
        }
        throw std::runtime_error("no op " + std::string(name));
    }

    std::optional<EdgeId> edge(std::string_view name) const {
        for (const TensorId id : problem().graph.tensors.ids()) {
            if (problem().graph.tensors[id].name == name) return layout().dataflow.edgeOf[id];
        }
        throw std::runtime_error("no tensor " + std::string(name));
    }

    QPoint on(OpId id) const { return toQRect(view().parts().boxOf(id)).center().toPoint(); }
    QPoint on(EdgeId id) const {
        const EdgeSegment trunk = view().parts().trunkOf(id);
        return QPointF((trunk.from.x + trunk.to.x) / 2, trunk.from.y).toPoint();
    }

    void clickAt(QPoint point, Qt::KeyboardModifiers modifiers = {}) {
        QTest::mouseClick(&view(), Qt::LeftButton, modifiers, point);
        settle();
    }

    void turnWheel(QPointF point, int notches) const {
        QWheelEvent event(point, view().mapToGlobal(point), {}, {0, 120 * notches}, {}, {}, Qt::NoScrollPhase, false);
        QApplication::sendEvent(&view(), &event);
    }

    std::string tipAt(QPoint point) const {
        QHelpEvent event(QEvent::ToolTip, point, view().mapToGlobal(point));
        QApplication::sendEvent(&view(), &event);
        return QTextDocumentFragment::fromHtml(QToolTip::text()).toPlainText().toStdString();
    }

    std::string captions() const {
        std::vector<std::string> all;
        for (const GraphFrame& frame : layout().frames) all.push_back(captionsOf(problem(), frame).front());
        return fmt::to_string(fmt::join(all, ", "));
    }

    std::string exportedSvg() {
        const QString path = folder.filePath(u"figure.svg"_s);
        key(Qt::Key_E, Qt::ControlModifier | Qt::ShiftModifier);
        answerFileDialog(path);
        QFile file(path);
        return file.open(QIODevice::ReadOnly) ? file.readAll().toStdString() : "";
    }
};

// Neither another wire nor a stranger's box lies on any wire.
bool edgesAreClear(const GraphLayout& layout) {
    for (const std::vector<EdgeId>& lane : layout.lanes.edgesIn) {
        Step reached = -1;
        for (const EdgeId id : lane) {
            const Edge& edge = layout.dataflow.edges[id];
            if (edge.steps().first < std::exchange(reached, edge.steps().last)) return false;
            const Step last = std::min<Step>(edge.steps().last, std::ssize(layout.lanes.ofOp) - 1);
            for (Step step = std::max<Step>(edge.steps().first, 0); step <= last; ++step) {
                if (layout.lanes.ofOp[static_cast<OpId>(step)] == layout.lanes.ofEdge[id] && !edge.portAt(step))
                    return false;
            }
        }
    }
    return true;
}

}  // namespace

class GraphViewTest : public QObject {
    Q_OBJECT

private slots:
    void noWireRunsThroughABox() {
        GraphUser user;
        for (const auto* sample : {"unet", "transformer_block", "parallel", "loop", "choice", "fusion", "devices"}) {
            user.openSample(sample);
            QVERIFY2(edgesAreClear(user.layout()), sample);
        }
        for (unsigned seed = 1; seed <= 12; ++seed) {
            user.openText(uiText("{}.json", seed), randomGraph(60, static_cast<int>(seed), seed));
            QCOMPARE(user.notice(), "");
            QVERIFY2(edgesAreClear(user.layout()), std::to_string(seed).c_str());
        }
    }

    void branchesHaveLanesOfTheirOwnAndWiresHaveWeights() {
        const GraphUser user("parallel");
        const auto lane = [&](const char* name) { return user.layout().lanes.ofOp[user.op(name)]; };
        QCOMPARE(user.layout().lanes.count, 3);
        QVERIFY(lane("conv3") != lane("conv5") && lane("conv5") != lane("pool") && lane("pool") != lane("conv3"));
        QCOMPARE(lane("reduce3"), lane("project3"));
        QCOMPARE(lane("stem"), lane("head"));
        const GraphGeometry parts = user.view().parts();
        QVERIFY(parts.widthOf(*user.edge("wide3")) > parts.widthOf(*user.edge("narrow5")));
        QVERIFY(user.layout().dataflow.edges[*user.edge("input")].hasOpenStart());
        QVERIFY(user.layout().dataflow.edges[*user.edge("output")].isOutput);
    }

    void aViewTravelsWithItsOwnerAndAConstantIsNotDrawn() {
        GraphUser user;
        user.openText(u"views.json"_s, R"({"format": "stowage", "version": 1, "tensors": [
            {"name": "w", "size": 64, "role": "constant"}, {"name": "whole", "size": 64},
            {"name": "half", "size": 32, "view_of": "whole"}, {"name": "y", "size": 8}], "ops": [
            {"name": "<b>make</b>", "inputs": ["w"], "outputs": ["whole"]},
            {"name": "use", "inputs": ["half"], "outputs": ["y"]}]})");
        QVERIFY(!user.edge("w"));
        QVERIFY(user.edge("half") && user.edge("half") == user.edge("whole"));
        VERIFY_CONTAINS(user.tipAt(user.on(OpId{0})), "<b>make</b>\nStep: 0\nReads: w (64 B, constant)");
    }

    void groupsShowTheirTilesAndWhyTheyEnd() {
        GraphUser user("fusion");
        QCOMPARE(user.captions(), "3 ops fused · 1 tile, 4 ops fused · 2 tiles, 3 ops fused · 1 tile");
        QCOMPARE(labelsOf(user.scene(), user.layout().dataflow.edges[*user.edge("bias1")]).front(), "tile conv1");
        QVERIFY(!user.layout().dataflow.edges[*user.edge("relu1")].tile);
        const QRectF outline = toQRect(user.view().parts().outlineOf(user.layout().frames.front()));
        QVERIFY(outline.contains(user.on(user.op("relu1"))) && !outline.contains(user.on(user.op("conv2"))));
        VERIFY_CONTAINS(user.tipAt(outline.topLeft().toPoint() + QPoint(9, 2)),
                        "It ends before conv2: it can only start a group");
        VERIFY_CONTAINS(user.exportedSvg(), "3 ops fused");
    }

    void aRejectedOpIsMarked() {
        GraphUser user;
        user.openText(u"rejected.json"_s, R"({"format": "stowage", "version": 1, "reuse": "fusion",
            "tensors": [{"name": "a", "size": 8}, {"name": "b", "size": 8}],
            "ops": [{"name": "split", "inputs": [], "outputs": ["a", "b"], "fusion": "simple"}]})");
        VERIFY_CONTAINS(user.tipAt(user.on(OpId{0})), "Rejected: it does not have exactly one result");
        VERIFY_CONTAINS(user.exportedSvg(), ">rejected<");
    }

    void loopsAndBranchesAreNestedFrames() {
        GraphUser user("choice");
        QCOMPARE(user.captions(), "choice route, branch 1, branch 2");
        const auto outline = [&](std::uint32_t frame) {
            return toQRect(user.view().parts().outlineOf(user.layout().frames[GraphFrameId{frame}]));
        };
        QVERIFY(outline(0).contains(outline(1)) && outline(0).contains(outline(2)));
        QVERIFY(!outline(1).intersects(outline(2)) && outline(2).contains(user.on(user.op("gelu"))));

        user.openSample("loop");
        QCOMPARE(user.captions(), "loop decode");
        const std::vector<CarryArrow>& carryArrows = user.layout().frames.front().carryArrows;
        QVERIFY(carryArrows.size() == 1 && carryArrows[0].from == user.op("update") &&
                carryArrows[0].to == user.op("decode"));
    }

    void clicksAndKeysSelectTensors() {
        GraphUser user("residual_block");
        user.key(Qt::Key_Right);
        QVERIFY(user.bench.selection.contains(user.document().ops[OpId{0}].outputs.front()));

        user.openSample("parallel");
        user.clickAt(user.on(user.op("conv3")));
        QCOMPARE(user.selectedNames(), "wide3");
        user.clickAt(user.on(*user.edge("out5")), Qt::ControlModifier);
        QCOMPARE(user.selectedNames(), "wide3 out5");
        user.clickAt(user.on(user.op("projectp")));
        user.key(Qt::Key_Right);
        QCOMPARE(user.selectedNames(), "joined");
        user.key(Qt::Key_Up);
        QCOMPARE(user.selectedNames(), "outp");
        user.key(Qt::Key_Up);
        QCOMPARE(user.selectedNames(), "out5");
        user.key(Qt::Key_Escape);
        QCOMPARE(user.selectedNames(), "");

        user.key(Qt::Key_1, Qt::ControlModifier);
        user.click("wide5");
        user.key(Qt::Key_3, Qt::ControlModifier);
        QVERIFY(user.view().selectedEdges() == std::vector{*user.edge("wide5")});
    }

    void theGraphFollowsEdits() {
        GraphUser user("fusion");
        user.clickAt(user.on(user.op("bias1")));
        QVERIFY(user.view().selectedEdges() == std::vector{*user.edge("bias1")});
        for (const Qt::Key key : {Qt::Key_Return, Qt::Key_F2}) user.key(key);
        for (const Qt::Key key : {Qt::Key_C, Qt::Key_P}) user.key(key, Qt::ControlModifier);

        const std::size_t edges = user.layout().dataflow.edges.size();
        user.clickAt(user.on(user.op("pool")));
        user.key(Qt::Key_Delete);
        QCOMPARE(user.layout().dataflow.edges.size(), edges - 1);
        VERIFY_CONTAINS(user.tipAt(user.on(user.op("pool"))), "Rejected");
        user.key(Qt::Key_Z, Qt::ControlModifier);
        QCOMPARE(user.layout().dataflow.edges.size(), edges);
    }

    void theViewZoomsPansAndCarriesOver() {
        GraphUser user;
        const Span all = user.steps();
        const QPoint at = user.on(OpId{9});
        QCOMPARE(at.x(), qRound(user.canvas().viewport().xOf(9.5)));
        user.turnWheel(at, 3);
        QVERIFY(user.steps().length() < all.length() / 2 && std::abs(user.on(OpId{9}).x() - at.x()) <= 2);

        QTest::mousePress(&user.view(), Qt::MiddleButton, {}, at);
        QTest::mouseMove(&user.view(), at - QPoint(80, 0));
        QTest::mouseRelease(&user.view(), Qt::MiddleButton, {}, at - QPoint(80, 0));
        QVERIFY(std::abs(user.on(OpId{9}).x() - (at.x() - 80)) <= 2 && user.selectedNames().empty());

        const Span zoomed = user.steps();
        user.key(Qt::Key_1, Qt::ControlModifier);
        QCOMPARE(user.canvas().viewport().steps.from, zoomed.from);
        user.key(Qt::Key_3, Qt::ControlModifier);
        QCOMPARE(user.steps().to, zoomed.to);
        user.key(Qt::Key_F);
        QVERIFY(user.steps() == all);
    }

    void aLargeGraphIsLaidOutOnlyWhenShown() {
        GraphUser user;
        user.key(Qt::Key_1, Qt::ControlModifier);
        user.openText(u"large.json"_s, randomGraph(20'000, 6, 1));
        QVERIFY(!user.view().graph().layout);
        user.key(Qt::Key_3, Qt::ControlModifier);
        QTRY_VERIFY(user.view().graph().folding);
        user.key(Qt::Key_M);
        QTRY_VERIFY(user.view().graph().layout);
        QVERIFY(edgesAreClear(user.layout()) && user.view().parts().isOverview());
        QVERIFY(std::ssize(user.view().parts().visibleEdges()) / user.layout().lanes.count < user.view().width());

        user.key(Qt::Key_P);
        QVERIFY(!user.view().parts().isOverview() && user.view().parts().visibleEdges().size() < 150);
        QVERIFY(user.view().parts().visibleOps().contains(user.problem().live.peakStep));
        user.key(Qt::Key_F, Qt::ControlModifier);
        user.type(u"t17000"_s);
        user.key(Qt::Key_Return);
        QVERIFY(user.view().rect().contains(user.on(*user.edge("t17000"))));
    }

    void aDocumentWithoutOpsSaysSo() {
        GraphUser user("five_boxes");
        user.key(Qt::Key_3, Qt::ControlModifier);
        for (const Qt::Key key : {Qt::Key_Right, Qt::Key_Down, Qt::Key_P, Qt::Key_Plus, Qt::Key_F}) user.key(key);
        user.clickAt(user.view().rect().center());
        user.turnWheel(user.view().rect().center(), 1);
        VERIFY_CONTAINS(user.exportedSvg(), "This document has no graph");
    }
};

REGISTER_TEST(GraphViewTest)
#include "graph_view_test.moc"
