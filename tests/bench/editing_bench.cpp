// The real window, offscreen, at 1600 by 960.
#include "tests/bench/bench.h"
#include "tests/reference/generators.h"
#include "ui/plan/plan_tab.h"
#include "ui/window/main_window.h"

#include <QApplication>
#include <QSettings>
#include <QTemporaryDir>
#include <QTest>

namespace stowage::bench {
namespace {

using namespace ui;

struct OpenWindow {
    explicit OpenWindow(std::size_t tensors) {
        bench.appearance.setMotion(false);
        window.resize(1600, 960);
        window.show();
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

    QTemporaryDir folder;
    QSettings settings{folder.filePath(QStringLiteral("settings.ini")), QSettings::IniFormat};
    Workbench bench{settings};
    MainWindow window{bench};
    PlanCanvas& canvas = window.findChild<PlanTab*>()->canvas();
    ItemId item{};
};

void keyToRepaintedPlan(benchmark::State& state) {
    OpenWindow open(state.range(0));
    bool forwards = true;
    while (state.KeepRunning()) {
        OpenWindow::waitUntil([&] { return !open.bench.isBusy(); });
        QTest::qWait(60);  // As between two presses of a key; the totals and the table catch up meanwhile.
        state.SetIterationTime(secondsFor([&] {
            QTest::keyClick(&open.canvas, std::exchange(forwards, !forwards) ? Qt::Key_Right : Qt::Key_Left);
            OpenWindow::waitUntil([&] { return open.bench.planJob.sceneIsCurrent(); });
        }));
    }
}

// While the planner is still busy with earlier moves.
void pointerMoveToRepaint(benchmark::State& state) {
    OpenWindow open(state.range(0));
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
        secondsFor([&] { OpenWindow::waitUntil([&] { return open.bench.planJob.sceneIsCurrent(); }); });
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
