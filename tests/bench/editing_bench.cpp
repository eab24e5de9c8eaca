#include "tests/bench/bench.h"
#include "tests/bench/open_window.h"
#include "tests/reference/generators.h"

#include <QApplication>
#include <QTest>

namespace stowage::bench {
namespace {

using namespace ui;

// A window on an inference problem, in which a large, long-lived tensor is selected.
struct EditedWindow : OpenWindow {
    explicit EditedWindow(std::size_t tensors) {
        bench.session.open({.content = problemOf(test::inferenceProblem(tensors))});
        waitUntil([&] { return bench.planJob.sceneIsFinal(); });
        bench.planJob.cancel();
        const Problem& problem = bench.planJob.scene()->problem();
        const auto longLived = std::ranges::max_element(
            problem.items, {}, [](const Item& each) { return each.life.length() > 40 ? each.size : 0; });
        bench.selection.set({longLived->origin});
        item = static_cast<ItemId>(longLived - problem.items.begin());
    }

    // Until the window has also repainted.
    static void waitUntil(const std::function<bool()>& done) {
        while (!done()) QApplication::processEvents(QEventLoop::WaitForMoreEvents);
        QApplication::processEvents();
    }

    ItemId item{};
};

void keyToRepaintedPlan(benchmark::State& state) {
    EditedWindow open(state.range(0));
    bool forwards = true;
    while (state.KeepRunning()) {
        EditedWindow::waitUntil([&] { return !open.bench.isBusy(); });
        QTest::qWait(60);  // As between two presses of a key; the totals and the table catch up meanwhile.
        state.SetIterationTime(secondsFor([&] {
            QTest::keyClick(&open.canvas, std::exchange(forwards, !forwards) ? Qt::Key_Right : Qt::Key_Left);
            EditedWindow::waitUntil([&] { return open.bench.planJob.sceneIsCurrent(); });
        }));
    }
}

// While the planner is still busy with earlier moves.
void pointerMoveToRepaint(benchmark::State& state) {
    EditedWindow open(state.range(0));
    const Box box = open.bench.planJob.scene()->boxOf(open.item);
    open.window.findChild<PlanTab*>()->reveal(open.item);
    QPoint pointer = toQRect(open.canvas.viewport().rectOf(box)).center().toPoint();
    QTest::mousePress(&open.canvas, Qt::LeftButton, {}, pointer);
    measure(state, [&] {
        QTest::mouseMove(&open.canvas, pointer += QPoint(3, 0));
        QApplication::processEvents();
    });
    if (!open.bench.session.isPreviewing()) state.SkipWithError("nothing was dragged");
    QTest::mouseRelease(&open.canvas, Qt::LeftButton, {}, pointer);
    state.counters["catch_up_s"] =
        secondsFor([&] { EditedWindow::waitUntil([&] { return open.bench.planJob.sceneIsCurrent(); }); });
}

}  // namespace

void addEditingBenchmarks() {
    benchmark::RegisterBenchmark("edit/key_to_plan", keyToRepaintedPlan)->Arg(1000)->Iterations(60)->UseManualTime();
    benchmark::RegisterBenchmark("edit/drag_frame", pointerMoveToRepaint)
        ->Arg(100'000)
        ->Arg(1'000'000)
        ->Iterations(60)
        ->UseRealTime();
}

}  // namespace stowage::bench
