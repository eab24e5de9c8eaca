#include "tests/support/registry.h"
#include "tests/support/window_driver.h"
#include "ui/panels/inspector.h"
#include "ui/panels/reuse_box.h"

#include <QAbstractItemView>
#include <QLabel>

using namespace stowage;
using namespace stowage::test;
using namespace stowage::ui;

namespace {

std::string inspected(const WindowDriver& user) {
    QString text;
    for (const QLabel* label : user.find<Inspector>().findChildren<QLabel*>()) {
        if (label->isVisible()) text += label->text() + u'\n';
    }
    return text.toStdString();
}

}  // namespace

class ReuseViewTest : public QObject {
    Q_OBJECT

private slots:
    void theReuseListShowsSavingsAndAppliesOne() {
        WindowDriver user(u":/samples/fusion.json"_s);
        auto& box = user.find<ReuseBox>();
        const Bytes fused = user.scene().solution().total();
        QTest::mouseClick(&box, Qt::LeftButton);
        QTRY_VERIFY(box.itemData(0, ReuseBox::previewRole).toString().startsWith(u'+'));
        const QString promised = box.itemData(0, ReuseBox::previewRole).toString();
        QTest::keyClick(box.view(), Qt::Key_Home);
        QTest::keyClick(box.view(), Qt::Key_Return);
        user.settle();
        QCOMPARE(user.document().options.reuse, ReuseLevel::None);
        QVERIFY(promised.startsWith(uiText(formatByteChange(user.scene().solution().total() - fused))));
        user.canvas().setFocus();
        user.key(Qt::Key_Z, Qt::ControlModifier);
        QCOMPARE(box.currentText(), u"fusion"_s);
    }

    void theInspectorSaysWhy() {
        WindowDriver user(u":/samples/parallel.json"_s);
        user.click("active");
        VERIFY_CONTAINS(inspected(user), "overwrites 'joined' in place");
        QVERIFY(user.scene().overwritesInput(itemNamed(user.scene().problem(), "active")));
        user.click("wide3");
        VERIFY_CONTAINS(inspected(user), "May meet");
        VERIFY_CONTAINS(inspected(user), "wide5");
    }

    void ccvIsReplayedTurnByTurn() {
        WindowDriver user(u":/samples/parallel.json"_s);
        QVERIFY(!user.scene().reuses().empty());
        user.canvas().setFocus();
        user.key(Qt::Key_Comma);
        VERIFY_CONTAINS(user.find<QLabel>(u"Decision"_s).text().toStdString(), "12 of 12");
        const auto& displace = user.canvas().paintOptions().displace;
        user.key(Qt::Key_Comma);
        QVERIFY(!displace(itemNamed(user.scene().problem(), "outp"), {}) ||
                !displace(itemNamed(user.scene().problem(), "narrow5"), {}));
        QVERIFY(displace(itemNamed(user.scene().problem(), "wide3"), {}));
    }

    void anUnrolledCopyIsEditedThroughItsOriginal() {
        WindowDriver user(u":/samples/loop.json"_s);
        user.click("mixed [copy 2]");
        user.typeInto(u"Size"_s, u"10 KiB"_s);
        user.key(Qt::Key_Return);
        user.settle();
        QCOMPARE(tensorNamed(user.document(), "mixed").size, 10240);
        QCOMPARE(user.document().tensors.size(), 9U);
    }
};

REGISTER_TEST(ReuseViewTest)
#include "reuse_view_test.moc"
