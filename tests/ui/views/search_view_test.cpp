#include "core/verify/verdict.h"
#include "tests/support/registry.h"
#include "tests/support/window_driver.h"

#include <QComboBox>
#include <QToolButton>

using namespace stowage;
using namespace stowage::test;
using namespace stowage::ui;

class SearchViewTest : public QObject {
    Q_OBJECT

private slots:
    void searchingLongerTightensThePlanUntilItIsStopped() {
        WindowDriver user;
        QVERIFY(!user.button(u"Search longer"_s).isVisible());
        user.bench.planJob.setContext({.search = {.effort = 0}});
        user.openText(u"stubborn.json"_s, savedText(stubbornProblem()));
        const Bytes first = user.scene().solution().total();

        user.bench.planJob.setContext({.search = {.timeLimit = 600}});
        QTest::mouseClick(&user.button(u"Search longer"_s), Qt::LeftButton);
        QTRY_VERIFY_WITH_TIMEOUT(user.scene().solution().total() < first && user.button(u"Stop"_s).isVisible(), 60'000);
        const Bytes seen = user.scene().solution().total();
        QTest::mouseClick(&user.button(u"Stop"_s), Qt::LeftButton);
        user.settle();
        QVERIFY(user.bench.planJob.sceneIsFinal() && user.scene().solution().total() <= seen);
        QVERIFY(user.button(u"Search longer"_s).isVisible());
    }

    void closingTheWindowEndsTheSearch() {
        auto user = std::make_unique<WindowDriver>();
        user->openText(u"stubborn.json"_s, savedText(stubbornProblem()));
        user->bench.planJob.setContext({.search = {.timeLimit = 6000}});
        user->bench.planJob.searchLonger();
        QTRY_VERIFY(user->bench.planJob.isSearching());
        QVERIFY(user->window.close());
        user.reset();
    }

    void newColoursLeaveTheSearchRunning() {
        WindowDriver user;
        user.bench.planJob.setContext({.search = {.effort = 0}});
        user.openText(u"stubborn.json"_s, savedText(stubbornProblem()));
        user.bench.planJob.setContext({.search = {.timeLimit = 6000}});
        user.bench.planJob.searchLonger();
        QTest::keyClick(&user.find<QComboBox>(u"Colour by"_s), Qt::Key_End);
        QTRY_COMPARE(user.scene().colouring().by, ColourBy::Lifetime);
        QVERIFY(user.bench.planJob.isSearching());
    }

    void anEditOrAnotherFileEndsTheSearch() {
        WindowDriver user;
        user.openText(u"stubborn.json"_s, savedText(stubbornProblem()));
        user.bench.planJob.setContext({.search = {.timeLimit = 600}});
        user.canvas().setFocus();
        QTest::keyClick(&user.canvas(), Qt::Key_L);
        QTRY_VERIFY(user.bench.planJob.isSearching());
        user.open(u":/samples/five_boxes.json"_s);
        QVERIFY(isOptimal(user.scene().solution()));
    }
};

REGISTER_TEST(SearchViewTest)
#include "search_view_test.moc"
