#include "tests/support/registry.h"
#include "tests/support/window_driver.h"
#include "ui/allocator/allocator_view.h"
#include "ui/graph/graph_tab.h"
#include "ui/look/strings.h"
#include "ui/window/side_panel.h"

#include <QComboBox>
#include <QLabel>
#include <QMenu>
#include <QMenuBar>
#include <QPushButton>
#include <QTabBar>

using namespace stowage;
using namespace stowage::test;
using namespace stowage::ui;

namespace {

double shareOfPlot(const WindowDriver& user) {
    QSizeF plot = toQRect(user.canvas().viewport().plot).size();
    for (const AllocatorView* view : user.window.findChildren<AllocatorView*>()) {
        if (view->isVisible()) plot = view->size();
    }
    return plot.width() * plot.height() / (user.window.width() * user.window.height());
}

std::string tabsOnOffer(const WindowDriver& user) {
    const auto& bar = user.peek<QTabBar>(u"Views"_s);
    QStringList titles;
    for (int tab = 0; tab < bar.count(); ++tab) {
        if (bar.isTabVisible(tab)) titles << bar.tabText(tab);
    }
    return titles.join(u' ').toStdString();
}

}  // namespace

class LayoutTest : public QObject {
    Q_OBJECT

private slots:
    void thePictureComesFirstForEveryKindOfDocument() {
        WindowDriver user;
        user.window.resize(1280, 720);
        for (const std::string_view sample :
             {"five_boxes.json", "unet.json", "devices.json", "loop.json", "tflite/shapes.tflite", "onnx/detector.onnx",
              "traces/fragmented.pickle", "traces/training_batch4.json.gz", "allocators/holes.json",
              "buddy/textbook.json"}) {
            user.open(uiText(":/samples/{}", sample));
            const auto describe = [&] { return fmt::format("{}: {}", sample, shareOfPlot(user)); };
            QVERIFY2(shareOfPlot(user) >= 0.45, describe().c_str());
            user.key(Qt::Key_F11);
            QVERIFY2(shareOfPlot(user) >= 0.75, describe().c_str());
            QCOMPARE(user.window.size(), QSize(1280, 720));
            user.key(Qt::Key_F11);
        }
    }

    void theKeysWorkWhilePresenting() {
        WindowDriver user(u":/samples/five_boxes.json"_s);
        user.key(Qt::Key_F11);
        QVERIFY(!user.window.menuBar()->isVisible());
        user.key(Qt::Key_Period);
        VERIFY_CONTAINS(user.peek<QLabel>(u"Decision"_s).text().toStdString(), "KiB");
        user.key(Qt::Key_F11);
        QVERIFY(user.window.menuBar()->isVisible());
    }

    void controlsAndTabsFollowTheDocument() {
        WindowDriver user(u":/samples/five_boxes.json"_s);
        const auto shows = [&](const QString& name) { return user.find<QComboBox>(name).isVisible(); };
        QCOMPARE(tabsOnOffer(user), "Plan Compare Allocators");
        QVERIFY(!shows(u"Reuse"_s) && !shows(u"Target"_s) && !shows(u"Inputs and outputs"_s));
        user.open(u":/samples/tflite/shapes.tflite"_s);
        QCOMPARE(tabsOnOffer(user), "Plan Compare Graph Allocators");
        QVERIFY(shows(u"Reuse"_s) && shows(u"Target"_s) && shows(u"Inputs and outputs"_s));
        user.key(Qt::Key_3, Qt::ControlModifier);
        user.open(u":/samples/traces/fragmented.pickle"_s);
        QCOMPARE(tabsOnOffer(user), "Plan Compare Allocators Sweep Timeline");
        QVERIFY(!shows(u"Reuse"_s) && user.canvas().isVisible());
    }

    void aFoldedOptionKeepsItsKey() {
        WindowDriver user;
        QVERIFY(!user.peek<QLineEdit>(u"Reserve"_s).isVisible());
        user.key(Qt::Key_R, Qt::AltModifier);
        QVERIFY(user.peek<QLineEdit>(u"Reserve"_s).hasFocus() && user.peek<QLineEdit>(u"Reserve"_s).isVisible());
    }

    void eachFoldedPartUnfoldsAndFoldsByItsButton() {
        WindowDriver user;
        const std::array<std::pair<QToolButton*, const QWidget*>, 4> parts{
            {{&user.peek<QToolButton>(u"Options"_s), &user.peek<QLineEdit>(u"Align"_s)},
             {&user.button(u"Numbers"_s), &user.peek<QWidget>(u"Summary"_s)},
             {&user.button(u"Table"_s), &user.peek<QTabBar>(u"Tables"_s)},
             {&user.button(u"Details"_s), &user.peek<SidePanel>()}}};
        for (const auto& [button, part] : parts) {
            for (const bool shown : {true, false}) {
                QTest::mouseClick(button, Qt::LeftButton);
                user.settle();
                QCOMPARE(part->isVisible(), shown);
            }
        }
    }

    void theVerdictLeadsToOneNextAction() {
        WindowDriver user(u":/samples/greedy_loses.json"_s);
        auto* next = user.window.findChild<QToolButton*>(u"next"_s);
        user.pick(u"Planner"_s, u"XNNPACK best fit"_s);
        QCOMPARE(next->text(), u"Find a Smaller Plan"_s);
        QTest::mouseClick(next, Qt::LeftButton);
        user.settle();
        VERIFY_CONTAINS(user.peek<QLabel>(u"Headline"_s).text().toStdString(), "14 KiB");
        user.typeInto(u"Capacity"_s, u"10 KiB"_s);
        user.key(Qt::Key_Return);
        QTest::mouseClick(next, Qt::LeftButton);
        QVERIFY(user.peek<SidePanel>().isVisible());
        QCOMPARE(user.peek<SidePanel>().page(), SidePanel::Page::Advice);
    }

    void theStartPageOpensASample() {
        WindowDriver user;
        user.window.showStartPage();
        QVERIFY(!user.canvas().isVisible());
        QTest::mouseClick(&user.peek<QPushButton>(u"Residual block"_s), Qt::LeftButton);
        user.settle();
        QVERIFY(user.canvas().isVisible());
        QCOMPARE(user.bench.session.path(), u":/samples/residual_block.json"_s);
    }

    void aBoxIsEditedFromItsContextMenu() {
        WindowDriver user(u":/samples/five_boxes.json"_s);
        const QPoint centre = user.rectOf("E").center().toPoint();
        QContextMenuEvent event(QContextMenuEvent::Mouse, centre, user.canvas().mapToGlobal(centre));
        QApplication::sendEvent(&user.canvas(), &event);
        auto* menu = qobject_cast<QMenu*>(QApplication::activePopupWidget());
        QVERIFY(menu);
        const QList<QAction*> actions = menu->actions();
        const auto pin = std::ranges::find_if(
            actions, [](const QAction* action) { return action->iconText().startsWith(u"Pin"_s); });
        QVERIFY(pin != actions.end());
        QTest::mouseClick(menu, Qt::LeftButton, {}, menu->actionGeometry(*pin).center());
        QVERIFY(tensorNamed(user.document(), "E").pin);
    }

    void aLargeGraphOpensFoldedByModule() {
        Document model{.name = "layers"};
        model.tensors.append({.name = "x", .size = 64, .role = Role::Input});
        for (std::uint32_t op = 0; op < 1200; ++op) {
            const std::string name =
                fmt::format("/model/layer.{}/{}/op{}", op / 100, op % 100 < 40 ? "attention" : "mlp", op);
            model.tensors.append({.name = name + "_out", .size = op == 345 ? 4096 : 64});
            model.ops.append({name, "Add", {TensorId{op}}, {TensorId{op + 1}}});
        }
        WindowDriver user;
        user.openText(u"layers.json"_s, savedText(model));
        user.key(Qt::Key_3, Qt::ControlModifier);
        GraphCanvas& canvas = user.peek<GraphTab>().canvas();
        const auto modules = [&] { return canvas.graph().folding->modules; };
        QCOMPARE(modules().back().name, "layer.11");
        const std::size_t before = modules().size();
        QVERIFY(canvas.parts().hasLabels());
        QTest::mouseClick(&canvas, Qt::LeftButton, {},
                          toQRect(canvas.parts().boxOf(static_cast<OpId>(before - 1))).center().toPoint());
        user.settle();
        QCOMPARE(modules().at(before).name, "mlp");
        QVERIFY(modules().at(before).steps == (Lifetime{1140, 1199}));
        user.key(Qt::Key_P);
        QVERIFY(!modules()[moduleAt(modules(), 345)].isFolded());
        user.key(Qt::Key_M);
        QVERIFY(!canvas.graph().folding && canvas.graph().layout);
    }
};

REGISTER_TEST(LayoutTest)
#include "layout_test.moc"
