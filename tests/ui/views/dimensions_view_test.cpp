#include "tests/support/registry.h"
#include "tests/support/sized_model.h"
#include "tests/support/window_driver.h"
#include "ui/panels/dimensions_panel.h"
#include "ui/scene/module_groups.h"
#include "ui/sweep/sweep_chart.h"
#include "ui/sweep/sweep_tab.h"

#include <QAbstractItemModelTester>
#include <QApplication>
#include <QLineEdit>
#include <QTableView>
#include <QToolButton>

using namespace stowage;
using namespace stowage::test;
using namespace stowage::ui;

namespace {

void open(WindowDriver& user, Document document, const QStringList& warnings = {}) {
    user.bench.session.open({.content = problemOf(std::move(document)), .warnings = warnings});
    user.settle();
}

Document boundModel(bool picking = false) {
    return bound(sizedModel(picking), {{"batch", "1"}, {"seq", "8"}, {"total", "seq"}, {"idle", "1"}});
}

}  // namespace

class DimensionsViewTest : public QObject {
    Q_OBJECT

private slots:
    void bindingReplansAndReplacesTheWarning() {
        WindowDriver user;
        QVERIFY(!user.find<DimensionsPanel>().isVisible());
        open(user, bound(sizedModel(), {{"batch", "1"}, {"idle", "1"}}),
             {u"Something else."_s, u"Unbound dimensions are taken as 1: 'seq' and 'total'."_s});
        QCOMPARE(user.find<DimensionsPanel>().property("kind"), u"warning"_s);
        user.key(Qt::Key_D);
        user.type(u"10"_s);
        user.key(Qt::Key_Return);
        QCOMPARE(user.notice(), "Something else.\nUnbound dimensions are taken as 1: 'total'.");
        user.enter(u"total"_s, u"seq + 5"_s);
        QCOMPARE(user.scene().solution().total(), 1150);
        QCOMPARE(user.notice(), "Something else.");
        user.key(Qt::Key_Z, Qt::ControlModifier);
        QCOMPARE(user.scene().solution().total(), 1010);
        VERIFY_CONTAINS(user.notice(), "'total'");
    }

    void keysAndTheWheelStep() {
        WindowDriver user;
        open(user, boundModel());
        auto& field = user.find<QLineEdit>(u"seq"_s);
        user.canvas().zoomBy(2);
        user.wheel(user.canvas().rect().center(), 3, Qt::ShiftModifier);
        field.setFocus();
        user.key(Qt::Key_Up);
        user.key(Qt::Key_Up, Qt::ShiftModifier);
        QCOMPARE(user.canvas().viewport().heights.length(), user.canvas().viewport().world.height());
        QWheelEvent notch({}, {}, {}, {0, -120}, {}, {}, Qt::NoScrollPhase, false);
        QApplication::sendEvent(&field, &notch);
        QCOMPARE(user.document().options.dims.at("seq"), "17");
        user.key(Qt::Key_Z, Qt::ControlModifier);
        QCOMPARE(field.text(), u"18"_s);
    }

    void badInputIsRefusedInPlace() {
        WindowDriver user;
        open(user, boundModel());
        for (const QString& text : {u"-3"_s, u"lots"_s, u"total"_s, u"2 +"_s}) {
            user.enter(u"seq"_s, text);
            QCOMPARE(user.find<QLineEdit>(u"seq"_s).property("kind"), u"refused"_s);
        }
        QCOMPARE(user.bench.session.history().count(), 0);
    }

    void aSavedDocumentShowsThemReadOnly() {
        WindowDriver user;
        user.openText(u"saved.json"_s, savedText(boundModel()));
        auto& field = user.find<QLineEdit>(u"seq"_s);
        QTest::keyClick(&field, Qt::Key_Up);
        QVERIFY(field.isVisible() && field.isReadOnly());
        QCOMPARE(field.text(), u"8"_s);
        user.window.body().showTab("sweep");
        user.settle();
        VERIFY_CONTAINS(user.find<SweepTab>().job().whyNone().toStdString(), "open the model itself");
    }

    void aGivenSizeCarriesOnAndCanBeCleared() {
        WindowDriver user;
        const QAbstractItemModelTester tester(user.find<QTableView>(u"Left out"_s).model());
        open(user, boundModel(true));
        QTest::mouseClick(&user.find<QToolButton>(u"Give a size"_s), Qt::LeftButton);
        QVERIFY(user.find<QTableView>(u"Left out"_s).isVisible());
        QCOMPARE(user.find<QTableView>(u"Left out"_s).model()->index(0, 3).data(), u"NonZero depends on values"_s);
        user.type(u"[1, 500]"_s);
        user.key(Qt::Key_Return);
        QCOMPARE(tensorNamed(user.document(), "doubled").size, 1000);
        QCOMPARE(user.bench.session.history().count(), 1);
        QCOMPARE(user.find<QLineEdit>(u"Size"_s).text(), u"[1, 500]"_s);
        user.enter(u"Name"_s, u"chosen"_s);
        user.enter(u"Size"_s, {});
        QVERIFY(!tensorNamed(user.document(), "doubled").size);
        QVERIFY(user.document().options.sizes.empty());
    }

    void theSweepFindsTheLimitAndAClickAppliesIt() {
        WindowDriver user;
        open(user, boundModel());
        user.key(Qt::Key_5, Qt::ControlModifier);
        user.enter(u"Capacity"_s, u"5100"_s);
        VERIFY_CONTAINS(user.find<QWidget>(u"Sweep summary"_s).accessibleDescription().toStdString(), "seq = 37");
        const auto sweep = user.find<SweepTab>().job().sweep();
        auto& chart = user.find<SweepChart>();
        QTest::mouseClick(&chart, Qt::LeftButton, {}, chart.plot().placeOf(*sweep->limit->fitting).toPoint());
        user.settle();
        QCOMPARE(user.scene().solution().total(), 5069);
        user.key(Qt::Key_Right);
        QCOMPARE(chart.presentValue(), 39);
        QCOMPARE(user.find<SweepTab>().job().sweep(), sweep);

        user.enter(u"Range"_s, u"10:20"_s);
        QCOMPARE(user.find<SweepTab>().job().sweep()->points.size(), 11U);
        const QString path = user.folder.filePath(u"sweep.svg"_s);
        must(
            writeFigure(*user.window.body().currentTab().figure({{800, 500}, user.bench.theme()}), path.toStdString()));
        VERIFY_CONTAINS(contentOf(path), "seq = 37");
    }

    void modulesAreGroupedToFitALegend() {
        const std::array<std::string_view, 5> modules{"layer.0.attn.q", "layer.0.mlp.up", "layer.1.attn.k",
                                                      "layer.12.mlp.up", "layer.2.attn.v"};
        QCOMPARE(groupModules(modules, finestGrouping(modules, 5))[3], "layer.12.mlp.up");
        QCOMPARE(groupModules(modules, finestGrouping(modules, 4))[3], "layer.*.mlp.up");
        QCOMPARE(groupModules(modules, finestGrouping(modules, 2))[3], "layer.*.mlp");
        QCOMPARE(uniqueSuffix(modules[0], modules), "q");
        QCOMPARE(uniqueSuffix(modules[3], modules), "12.mlp.up");
    }
};

REGISTER_TEST(DimensionsViewTest)
#include "dimensions_view_test.moc"
