// Keys and gestures do only what they say, and what the user has not changed stays as it was.
#include "tests/support/registry.h"
#include "tests/support/window_driver.h"
#include "ui/allocator/allocator_tab.h"
#include "ui/allocator/request_table.h"
#include "ui/canvas/paint_helpers.h"
#include "ui/scene/short_labels.h"

#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QToolButton>

using namespace stowage;
using namespace stowage::test;
using namespace stowage::ui;

namespace {

using Colours = std::map<std::string, Swatch>;

Colours coloursIn(const Scene& scene) {
    Colours colours;
    for (const ItemId item : scene.problem().items.ids())
        colours[nameOf(scene.problem(), item)] = scene.colouring().legend[scene.colouring().entries[item]].swatch;
    return colours;
}

std::string recolouredSince(const Colours& before, const WindowDriver& user) {
    std::string names;
    for (const auto& [name, swatch] : coloursIn(user.scene())) {
        if (before.contains(name) && before.at(name) != swatch) names += name + ' ';
    }
    return names;
}

void followDocument(WindowDriver& user) {
    user.key(Qt::Key_4, Qt::ControlModifier);
    QTest::mouseClick(user.find<AllocatorTab>().parts().sidebar->findChild<QPushButton*>(), Qt::LeftButton);
    user.settle();
}

std::string decision(const WindowDriver& user) {
    return user.find<QLabel>(u"Decision"_s).text().toStdString();
}

}  // namespace

class NoSurprisesTest : public QObject {
    Q_OBJECT

private slots:
    void replayNeverSwitchesThePlannerUnasked_data() {
        QTest::addColumn<QString>("path");
        QTest::newRow("a list") << u":/samples/five_boxes.json"_s;
        QTest::newRow("a trace") << u":/samples/traces/fragmented.pickle"_s;
    }

    void replayNeverSwitchesThePlannerUnasked() {
        QFETCH(const QString, path);
        WindowDriver user(path);
        const Document before = user.document();
        user.key(Qt::Key_R);
        QVERIFY(user.document() == before && user.find<QLabel>(u"Decision"_s).isVisible());
        QVERIFY(decision(user).starts_with("1 of "));
        user.key(Qt::Key_R, Qt::ShiftModifier);
        QTRY_VERIFY(decision(user).starts_with("1 of "));
        QVERIFY(user.scene().solution().planner().greedy && user.find<QLabel>(u"Decision"_s).isVisible());
    }

    void theArrowKeysStepAReplayEvenPastItsEnd() {
        WindowDriver user(u":/samples/xnnpack_loses.json"_s);
        const Document before = user.document();
        user.click("B");
        user.key(Qt::Key_Period);
        user.key(Qt::Key_Right);
        QTRY_VERIFY(decision(user).starts_with("2 of 6"));
        for (int press = 0; press < 8; ++press) user.key(Qt::Key_Right);
        user.key(Qt::Key_Left);
        QVERIFY(decision(user).starts_with("6 of 6") && user.document() == before);
        user.key(Qt::Key_Escape);
        user.key(Qt::Key_Right);
        QCOMPARE(tensorNamed(user.document(), "B").first, 1);
    }

    void aWrongRequestNamesItsCauseAndStays() {
        WindowDriver user(u":/samples/buddy/trimming.json"_s);
        auto& field = user.find<QLineEdit>(u"New request"_s);
        for (const auto& [text, cause] : {std::pair{u"X -5K"_s, "'-5K' is negative"},
                                          {u"X 5 XB"_s, "'5 XB' is not a size"},
                                          {u"X 5K Y 8K"_s, "put a comma"},
                                          {u"X 5K free X"_s, "put a comma"},
                                          {u"free"_s, "needs a name"},
                                          {u"X"_s, "it has no size"}}) {
            user.typeInto(u"New request"_s, text);
            user.button(u"Add"_s).setFocus(Qt::MouseFocusReason);
            QTest::mouseClick(&user.button(u"Add"_s), Qt::LeftButton);
            user.settle();
            VERIFY_CONTAINS(user.refusal(), cause);
            QCOMPARE(field.text(), text);
        }

        user.find<RequestTable>().setFocus();
        user.key(Qt::Key_Return);
        user.type(u"A -1"_s);
        user.key(Qt::Key_Return);
        VERIFY_CONTAINS(user.refusal(), "'-1' is negative");
        const auto* reopened = qobject_cast<QLineEdit*>(user.window.focusWidget());
        QVERIFY(reopened && reopened->text() == u"A -1"_s);
        user.key(Qt::Key_Escape);
    }

    void aNewScriptIsOneCommandAway() {
        WindowDriver user;
        followDocument(user);
        user.key(Qt::Key_N, Qt::ControlModifier);
        QVERIFY(user.find<QLineEdit>(u"New request"_s).isVisible());
        user.key(Qt::Key_1, Qt::ControlModifier);
        user.key(Qt::Key_N, Qt::ControlModifier | Qt::ShiftModifier);
        user.type(u"A 5K"_s);
        user.key(Qt::Key_Return);
        QCOMPARE(user.find<AllocatorTab>().session().script().requests.size(), 1U);
    }

    void thePictureBesideTheSpaceIsItsOwnAndInStep() {
        WindowDriver user;
        followDocument(user);
        auto& tab = user.find<AllocatorTab>();
        const RunJob& job = tab.session().runJob();
        const auto& plan = user.find<PlanCanvas>(u"Driving plan"_s);
        const Bytes unit = job.run()->script().config.buddy.unit();
        for (std::size_t index = 0; index < job.documentRun()->workload.calls.size(); ++index) {
            const Call& request = job.documentRun()->workload.calls[index];
            const ItemId item = plan.scene()->problem().blocks[*request.block].owner;
            QCOMPARE(plan.scene()->boxOf(item).offset,
                     unit * static_cast<Bytes>(job.run()->outcomes()[index].address.value()));
            if (index == 0) continue;  // Before the first request, the whole layout is shown.
            tab.setPosition(job.run()->startOf(index));
            QCOMPARE(plan.paintOptions().isFaded(item), request.kind == Call::Kind::Allocate);
        }
    }

    void aTensorKeepsItsColour_data() {
        QTest::addColumn<QString>("sample");
        QTest::addColumn<QString>("tensor");
        QTest::newRow("by name") << u"five_boxes"_s << u"B"_s;
        QTest::newRow("by operator") << u"fusion"_s << u"relu1"_s;
    }

    void aTensorKeepsItsColour() {
        QFETCH(const QString, sample);
        QFETCH(const QString, tensor);
        WindowDriver user(u":/samples/%1.json"_s.arg(sample));
        const Colours before = coloursIn(user.scene());
        for (int level = 0; level < 3; ++level) {
            QTest::keyClick(&user.find<QComboBox>(u"Reuse"_s), Qt::Key_Up);
            user.key(Qt::Key_BracketLeft);
            QCOMPARE(recolouredSince(before, user), "");
        }
        user.click(tensor.toStdString());
        user.typeInto(u"Size"_s, u"1 MiB"_s);
        user.key(Qt::Key_Return);
        QCOMPARE(recolouredSince(before, user), "");
        user.key(Qt::Key_Delete);
        QCOMPARE(recolouredSince(before, user), "");
    }

    void theClassesOfSizeOutlastAnEdit() {
        WindowDriver user(u":/samples/five_boxes.json"_s);
        QTest::keyClick(&user.find<QComboBox>(u"Colour by"_s), Qt::Key_Down);
        user.settle();
        const Colours before = coloursIn(user.scene());
        user.click("B");
        user.typeInto(u"Size"_s, u"1 MiB"_s);
        user.key(Qt::Key_Return);
        QCOMPARE(recolouredSince(before, user), "B ");
        QCOMPARE(user.scene().colouring().legend.back().label, "≤ 1 MiB");
    }

    void findSearchesCallStacks() {
        WindowDriver user(u":/samples/traces/fragmented.pickle"_s);
        for (const auto& [function, block] :
             {std::pair{u"log_loss"_s, "train.py:52 #1"}, {u"<module>"_s, "model.py:12 #1"}}) {
            user.typeInto(u"Find"_s, function);
            user.key(Qt::Key_Return);
            QCOMPARE(user.selectedNames(), block);
        }
    }

    void theTableKeepsTheNumberOfALongName() {
        WindowDriver user;
        const std::string tail = "/concat/" + std::string(80, 'x') + ",64,0,0\n";
        user.openText(u"long.csv"_s, "name,size,first,last\nmodel/stream_17" + tail + "model/stream_18" + tail);
        const auto& table = user.find<QTableView>(u"Tensors"_s);
        const QString shown = table.model()->index(1, 0).data().toString();
        QVERIFY2(shown.contains(u"_18/"_s) && table.fontMetrics().horizontalAdvance(shown) < table.columnWidth(0),
                 qPrintable(shown));
    }

    void labelsKeepWhatTellsNamesApart() {
        const std::vector<std::string> names{"net/stream_1/concat/Read", "net/stream_2/concat/Read",
                                             "net/a/Relu;net/bn_1/Add",  "net/a/Relu;net/bn_2/Add",
                                             "net/b/Conv_output_0",      "net/c/Pool"};
        QCOMPARE(shortLabelsOf(names), (std::vector<std::string>{"stream_1/concat/Read", "stream_2/concat/Read",
                                                                 "bn_1/a/Relu", "bn_2/a/Relu", "b/Conv", "c/Pool"}));
        const QFontMetricsF metrics{QFont()};
        const double width = metrics.horizontalAdvance(u"act_12/Rel"_s);
        QCOMPARE(fittedName(metrics, u"activation_12/Relu"_s, width), u"act_12/Rel"_s);
    }
};

REGISTER_TEST(NoSurprisesTest)
#include "no_surprises_test.moc"
