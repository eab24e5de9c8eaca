#include "core/verify/verdict.h"
#include "tests/support/micro_models.h"
#include "tests/support/registry.h"
#include "tests/support/window_driver.h"
#include "ui/explain/tail_list.h"
#include "ui/panels/target_box.h"

#include <QAbstractItemView>

using namespace stowage;
using namespace stowage::test;
using namespace stowage::ui;

namespace {

void pick(WindowDriver& user, QComboBox& box, const QString& text) {
    QTest::mouseClick(&box, Qt::LeftButton);
    QTest::keyClick(box.view(), Qt::Key_Home);
    for (int row = 0; row < box.findText(text); ++row) QTest::keyClick(box.view(), Qt::Key_Down);
    QTest::keyClick(box.view(), Qt::Key_Return);
    user.window.activateWindow();
    user.settle();
}

// Opens the sample as `xxd -i` writes it, and chooses a Cortex-M4.
void openFirmwareSource(WindowDriver& user) {
    const std::string model = contentOf(sourcePath(u"samples/tflite/shapes.tflite"_s));
    std::string source = "unsigned char g_net[] = {";
    for (const char byte : model) source += fmt::format("{:#04x},\n", static_cast<std::uint8_t>(byte));
    user.openText(u"model.cc"_s, source + fmt::format("}};\nunsigned int g_net_len = {};\n", model.size()));
    pick(user, user.find<TargetBox>(), u"cmsis-nn-dsp"_s);
}

}  // namespace

class TargetViewTest : public QObject {
    Q_OBJECT

private slots:
    void fromAMethodOfAProgramToASmallerArena() {
        WindowDriver user(sourcePath(u"samples/executorch/speech.pte"_s));
        user.enter(u"Capacity"_s, u"48 KiB"_s);
        user.pick(u"Method"_s, u"detect_voice · 11 KiB"_s);
        QCOMPARE(user.scene().solution().total(), 11248);
        QCOMPARE(verdictOf(user.scene().solution()), Verdict::Fits);
        user.pick(u"Method"_s, u"forward · 52 KiB"_s);
        QCOMPARE(verdictOf(user.scene().solution()), Verdict::Exceeds);
        user.pick(u"Planner"_s, u"Auto"_s);
        QTest::mouseClick(&user.button(u"Export the Model…"_s), Qt::LeftButton);
        user.answerFileDialog(user.folder.filePath(u"tight"_s));
        QTRY_VERIFY(user.notice().find("43,008 B in all") != std::string::npos);
        QVERIFY(QFile::exists(user.folder.filePath(u"tight.pte"_s)));
    }

    void aDumpOpensAtItsLargestModule() {
        WindowDriver user(sourcePath(u"tests/data/xla"_s));
        auto& modules = user.find<QComboBox>(u"Module"_s);
        VERIFY_CONTAINS(modules.currentText().toStdString(), "jit_trivial #");
        user.pick(u"Module"_s, modules.itemText(1));
        VERIFY_CONTAINS(user.document().name, "jit_branchy");
        QVERIFY(!user.bench.session.hasUnsavedWork());
    }

    void fromFirmwareSourceToASmallerArena() {
        WindowDriver user;
        QVERIFY(!user.find<TargetBox>().isVisible());
        openFirmwareSource(user);
        QVERIFY(!user.bench.session.hasUnsavedWork());
        VERIFY_CONTAINS(user.summary(), "24,064 B");
        VERIFY_CONTAINS(user.summary(), "exact for TFLite Micro 90b983c");
        QVERIFY(!user.rectOf("conv_2d_0 scratch").isEmpty());
        const auto& bands = user.scene().tailBands();
        QCOMPARE(bands.size(), 2U);
        QCOMPARE(bands.back().offset + bands.back().size, 24064);

        user.awaitAdvice();
        const QString apply = u"Apply: Export Auto's plan"_s;
        QTest::mouseClick(&user.find<QToolButton>(apply), Qt::LeftButton);
        user.settle();
        VERIFY_CONTAINS(user.summary(), "19,456 B");

        const QString exported = user.folder.filePath(u"planned.cc"_s);
        user.key(Qt::Key_E, Qt::ControlModifier);
        user.answerFileDialog(exported);
        QTRY_VERIFY(user.notice().find("19,456 B") != std::string::npos);
        VERIFY_CONTAINS(contentOf(exported), "unsigned char g_net[] = {");
        user.bench.loader.open(exported, {.target = "cmsis-nn-dsp"});
        user.settle();
        QVERIFY(isAsLoaded(user.scene().solution()));
        VERIFY_CONTAINS(user.summary(), "19,456 B");
    }

    void theListShowsEachTargetsArenaAndAChoiceCanBeUndone() {
        WindowDriver user;
        openFirmwareSource(user);
        auto& box = user.find<TargetBox>();
        QTest::mouseClick(&box, Qt::LeftButton);
        QTRY_COMPARE(box.itemData(box.findText(u"esp-nn-s3"_s), TargetBox::previewRole).toString(), u"30,448 B"_s);
        QTest::keyClick(box.view(), Qt::Key_Escape);
        user.window.activateWindow();
        user.settle();
        user.canvas().setFocus();
        user.key(Qt::Key_Z, Qt::ControlModifier);
        user.settle();
        QCOMPARE(box.currentText(), u"none"_s);
        QVERIFY(user.scene().tailBands().empty());
        QCOMPARE(user.scene().problem().items.size(), 15U);
    }

    void theToolbarFitsASmallScreen() {
        WindowDriver user(u":/samples/tflite/shapes.tflite"_s);
        const auto fits = [&] { return user.window.minimumSizeHint().width() <= 1280; };
        QVERIFY(fits());
        user.chooseMenuItem(u"Large Text"_s);
        QVERIFY(fits());
        pick(user, user.find<TargetBox>(), u"cmsis-nn-mve"_s);
        QVERIFY(fits());
    }

    void theTailIsListedByOperator() {
        WindowDriver user;
        openFirmwareSource(user);
        auto& listing = user.find<QComboBox>(u"List"_s);
        QTRY_VERIFY(listing.findText(u"The tail, by operator"_s) >= 0);
        pick(user, listing, u"The tail, by operator"_s);
        const auto& list = user.find<TailList>();
        QVERIFY(list.isVisible());
        const QModelIndex first = list.model()->index(0, 0);
        VERIFY_CONTAINS(first.data().toString().toStdString(), "conv_2d_10");
        QTest::mouseClick(list.viewport(), Qt::LeftButton, {}, list.visualRect(first).center());
        QTRY_COMPARE(user.bench.explanationJob.report()->explanation.step, 10);
    }

    void aSecondModelJoinsTheArena() {
        WindowDriver user;
        openFirmwareSource(user);
        const QString other = user.folder.filePath(u"wake_word.tflite"_s);
        writeFile(other, microModel("svdf"));
        QTest::keyClick(&user.window, Qt::Key_F, Qt::AltModifier);
        QTest::keyClick(QApplication::activePopupWidget(), Qt::Key_D);
        user.answerFileDialog(other);
        user.settle();
        VERIFY_CONTAINS(user.summary(), "24,640 B");
    }

    void aModelThatDoesNotLoadSaysWhy() {
        WindowDriver user;
        user.openText(u"sign.tflite"_s, buildTflite({oneOperator("SIGN", {{"x", {4}}, {"y", {4}}})}));
        pick(user, user.find<TargetBox>(), u"esp-nn-s3"_s);
        VERIFY_CONTAINS(user.summary(), "does not load");
        VERIFY_CONTAINS(user.summary(), "sign_0");
    }
};

REGISTER_TEST(TargetViewTest)
#include "target_view_test.moc"
