#include "tests/support/registry.h"
#include "tests/support/window_driver.h"
#include "ui/allocator/allocator_tab.h"
#include "ui/allocator/heap/heap_view.h"

#include <QClipboard>
#include <QLabel>
#include <QMenu>
#include <QPushButton>

using namespace stowage;
using namespace stowage::test;
using namespace stowage::ui;

namespace {

std::string labelText(const WindowDriver& user, const QString& name) {
    return user.find<QLabel>(name).text().toStdString();
}

void compareWith(WindowDriver& user, const QString& title) {
    Q_EMIT user.button(u"Compare…"_s).menu()->aboutToShow();
    for (QAction* action : user.button(u"Compare…"_s).menu()->actions()) {
        if (action->text() == title) action->trigger();
    }
    user.settle();
}

}  // namespace

class AllocatorViewTest : public QObject {
    Q_OBJECT

private slots:
    void theTeacherStepsThreeFitsSideBySide() {
        WindowDriver user;
        user.key(Qt::Key_4, Qt::ControlModifier);
        user.pick(u"Allocator"_s, u"First fit"_s);
        compareWith(user, u"Best fit"_s);
        compareWith(user, u"Worst fit"_s);
        user.enter(u"Holes"_s, u"100, 500, 200, 300, 600 KiB"_s);
        user.enter(u"New request"_s, u"212, 417, 112, 426"_s);
        user.key(Qt::Key_Right);
        VERIFY_CONTAINS(labelText(user, u"Event"_s), "Here the allocators first choose differently");
        const HeapFrame& frame = user.find<HeapView>().frame();
        QCOMPARE(frame.lanes.at(1).sentence,
                 u"A needs 212 KiB. The smallest hole that holds it is the 300 KiB hole in segment 3."_s);
        user.key(Qt::Key_End);
        QCOMPARE(labelText(user, u"Event"_s), "Request 4: alloc D 426 KiB. It fails with First fit and Worst fit.");

        user.key(Qt::Key_S, Qt::ControlModifier);
        user.answerFileDialog(user.folder.filePath(u"mine.json"_s));
        QCOMPARE(std::get<LoadedScript>(must(loadFile(user.folder.filePath(u"mine.json"_s), {})).content)
                     .script.beside.size(),
                 2U);
        for (int step = 0; step < 3; ++step) user.key(Qt::Key_Z, Qt::ControlModifier);
        QCOMPARE(frame.lanes.size(), 2U);
    }

    void aClickFreesAndABadSettingKeepsItsText() {
        WindowDriver user(u":/samples/allocators/pytorch.json"_s);
        user.key(Qt::Key_End);
        VERIFY_CONTAINS(labelText(user, u"Event"_s), "The cache has 5.48 GiB free");
        auto& view = user.find<HeapView>();
        view.repaint();
        const auto weights =
            std::ranges::find_if(view.cells(), [](const HeapCell& cell) { return cell.block.owner == 0U; });
        QTest::mouseClick(&view, Qt::LeftButton, {}, toQRect(weights->rect).center().toPoint());
        QCOMPARE(describe(user.find<AllocatorTab>().session().script().requests.back()), "free weights");

        user.enter(u"Allocator settings"_s, u"expandable:True"_s);
        VERIFY_CONTAINS(user.refusal(), "this is not one of expandable_segments");
        QCOMPARE(user.find<QLineEdit>(u"Allocator settings"_s).text(), u"expandable:True"_s);
    }

    void aModelShowsWhatPlanningAheadIsWorth() {
        WindowDriver user;
        user.key(Qt::Key_4, Qt::ControlModifier);
        QTest::mouseClick(&user.find<QPushButton>(), Qt::LeftButton);
        user.settle();
        user.pick(u"Allocator"_s, u"Worst fit"_s);
        VERIFY_CONTAINS(labelText(user, u"Cost at run time"_s), "Worst fit gets through in");
        const Solution& own = user.find<PlanCanvas>(u"Driving plan"_s).scene()->solution();
        QCOMPARE(user.find<PlanCanvas>(u"Static plan"_s).scene()->solution().total(), user.scene().solution().total());
        QVERIFY(own.planner().id == "worst-fit" && own.total() > user.scene().solution().total());
    }

    void theEngineerFindsTheSettingAndOpensBothRunsAtTheFailure() {
        WindowDriver user(u":/samples/traces/fragmented.pickle"_s);
        user.awaitAdvice();
        VERIFY_CONTAINS(labelText(user, u"Allocator verdict"_s),
                        "With max_split_size_mb:32, the run gets past the failure");
        QTest::mouseClick(&user.button(u"Copy"_s), Qt::LeftButton);
        QCOMPARE(QGuiApplication::clipboard()->text(), u"export PYTORCH_CUDA_ALLOC_CONF=max_split_size_mb:32"_s);

        for (const auto& [run, words] : {std::pair(u"Open: As recorded"_s, "The request that failed cannot be served"),
                                         std::pair(u"Open: max_split_size_mb:32"_s, "The request that failed takes")}) {
            user.key(Qt::Key_1, Qt::ControlModifier);
            user.awaitAdvice();
            QTest::mouseClick(&user.find<QToolButton>(run), Qt::LeftButton);
            user.settle();
            QVERIFY(user.find<HeapView>().isVisible());
            VERIFY_CONTAINS(labelText(user, u"Event"_s), words);
        }
    }

    void exportsAFigureForEachRequestOfAComparison() {
        WindowDriver user(u":/samples/allocators/holes.json"_s);
        user.chooseMenuItem(u"Export a Figure for Each Request…"_s);
        user.answerFileDialog(user.folder.filePath(u"slide.svg"_s));
        VERIFY_CONTAINS(contentOf(user.folder.filePath(u"slide-004.svg"_s)), "It fails with First fit and Worst fit");
    }
};

REGISTER_TEST(AllocatorViewTest)
#include "allocator_view_test.moc"
