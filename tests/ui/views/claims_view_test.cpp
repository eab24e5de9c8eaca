#include "core/verify/verdict.h"
#include "tests/support/registry.h"
#include "tests/support/window_driver.h"
#include "ui/compare/compare_tab.h"
#include "ui/panels/metric_strip.h"

#include <QLabel>
#include <QListWidget>
#include <QToolButton>

using namespace stowage;
using namespace stowage::test;
using namespace stowage::ui;

namespace {

// A profiler's trace in which blocks of these sizes are live together, `stride` bytes apart.
std::string traceOf(const std::vector<Bytes>& sizes, Bytes stride, Bytes reserved) {
    std::string events;
    Bytes live = 0;
    int time = 0;
    for (const int sign : {1, -1}) {
        for (Bytes address = stride; const Bytes size : sizes) {
            live += sign * size;
            events += fmt::format(R"({}{{"ph": "i", "name": "[memory]", "pid": 1, "tid": 1, "ts": {}, "args": {{
                "Device Type": 1, "Device Id": 0, "Addr": {}, "Bytes": {}, "Total Allocated": {}, "Total Reserved": {}}}}})",
                                  events.empty() ? "" : ",", ++time, address, sign * size, live, reserved);
            address += stride;
        }
    }
    return fmt::format(R"({{"traceEvents": [{}]}})", events);
}

std::string figureOf(WindowDriver& user) {
    const QString path = user.folder.filePath(u"figure.svg"_s);
    must(writeFigure(user.window.body().currentTab().figure({{2400, 600}, user.bench.theme()}).value(),
                     path.toStdString()));
    return contentOf(path);
}

}  // namespace

class ClaimsViewTest : public QObject {
    Q_OBJECT

private slots:
    void aSmallerRivalIsNamedAndNothingSaysOptimal() {
        WindowDriver user(u":/samples/loop.json"_s);
        user.bench.session.choosePlanner("auto");
        user.settle();
        VERIFY_CONTAINS(user.summary(), "Waste: none, but ccv takes 36 KiB");
        VERIFY_CONTAINS(user.find<MetricStrip>(u"Summary"_s).entries().at(1).help.toStdString(),
                        "ccv flow has other rules");
        const QListWidgetItem& row = *user.find<QListWidget>(u"Planners"_s).item(0);
        QTRY_COMPARE(row.data(Qt::AccessibleDescriptionRole).toString(), u"42 KiB"_s);
        VERIFY_CONTAINS(row.toolTip().toStdString(), "but ccv takes 36 KiB");
        VERIFY_CONTAINS(figureOf(user), "but ccv takes 36 KiB");
    }

    void theVerdictAndWhatItLeavesOutAreWholeOnASmallScreen() {
        WindowDriver user(u":/samples/onnx/unet.onnx"_s);
        user.window.resize(1280, 720);
        user.enter(u"Capacity"_s, u"1 GiB"_s);
        user.enter(u"Reserve"_s, u"1 MiB"_s);
        VERIFY_CONTAINS(user.summary(), describeVerdict(user.scene().solution()));
        const auto& strip = user.find<MetricStrip>(u"Summary"_s);
        const QFontMetricsF metrics(user.bench.theme().smallFont);
        for (std::size_t i = 0; const QRectF& cell : strip.cells()) {
            const QString& value = strip.entries().at(i++).value;
            QVERIFY(QRectF(strip.rect()).contains(cell));
            QVERIFY2(metrics.boundingRect(cell, Qt::TextWordWrap, value).height() <= cell.height(), qPrintable(value));
        }
    }

    void aMisalignedTensorIsNoticedUntilItIsAligned() {
        WindowDriver user;
        user.openText(u"odd.json"_s, R"({"format": "stowage", "version": 1, "planner": "no-reuse", "tensors": [
            {"name": "flags", "shape": [9], "dtype": "int8", "first": 0, "last": 0},
            {"name": "scale", "shape": [1], "dtype": "f32", "first": 0, "last": 0}]})");
        VERIFY_CONTAINS(user.notice(), "as 'scale' does; raise the alignment");
        user.enter(u"Align"_s, u"4"_s);
        QCOMPARE(user.notice(), "");
    }

    void aRecordedRunIsShownByWhatItHeld() {
        WindowDriver user;
        user.openText(u"run.json"_s, traceOf({2 * mebibyte, 2 * mebibyte}, 4 * mebibyte, 20 * mebibyte));
        QVERIFY(user.scene().solution().total() != 20 * mebibyte);
        QVERIFY2(user.summary().starts_with("Recorded run · 20,971,520 B: 20 MiB"), user.summary().c_str());
        QCOMPARE(user.bench.planJob.summaries().back().total, 20 * mebibyte);
        VERIFY_CONTAINS(figureOf(user), "Recorded run 20 MiB");
    }

    void twoRunsAreComparedByTheirPeaksFirst() {
        WindowDriver user;
        user.openText(u"first.json"_s, traceOf({4 * mebibyte, 4 * mebibyte}, 4 * mebibyte, 20 * mebibyte));
        const QString second = user.folder.filePath(u"second.json"_s);
        writeFile(second, traceOf({2 * mebibyte, 2 * mebibyte}, 16 * mebibyte, 40 * mebibyte));
        auto& tab = user.find<CompareTab>();
        user.key(Qt::Key_2, Qt::ControlModifier);
        QTRY_VERIFY(tab.isReady());
        QTest::keyClick(&user.find<QComboBox>(u"Left"_s), Qt::Key_End);
        user.answerFileDialog(second);
        const auto& entries = user.find<MetricStrip>(u"Comparison"_s).entries();
        QTRY_COMPARE(entries.at(0).value, u"−4 MiB · 50%"_s);
        QCOMPARE(entries.at(0).caption, u"Peak"_s);
        QCOMPARE(entries.at(1).caption + entries.at(1).value, u"Left, recorded run40 MiB"_s);
    }

    void adviceOnARunSaysWhichBaselineItChanges() {
        WindowDriver user(u":/samples/traces/fragmented.pickle"_s);
        user.awaitAdvice();
        user.settle();
        QStringList words;
        for (const QLabel* label : user.find<QWidget>(u"What would help"_s).findChildren<QLabel*>())
            words << label->text();
        VERIFY_CONTAINS(words.join(u' ').toStdString(), "An estimate: PyTorch's allocator cannot follow a static plan");

        QTest::mouseClick(&user.find<QToolButton>(u"Apply: Offload or recompute train.py:24 step"_s), Qt::LeftButton);
        user.settle();
        const auto& outcome = user.find<QLabel>(u"Outcome"_s);
        QCOMPARE(outcome.text(),
                 u"The verdict is now for a static plan, not for the recorded run of 136 MiB. "
                 u"The change itself takes that plan from 102 MiB to 94 MiB."_s);
        QVERIFY(outcome.isVisible() && user.summary().starts_with("Static plan · 98,566,144 B"));
        user.key(Qt::Key_Z, Qt::ControlModifier);
        QVERIFY(!outcome.isVisible() && user.summary().starts_with("Recorded run"));
    }
};

REGISTER_TEST(ClaimsViewTest)
#include "claims_view_test.moc"
