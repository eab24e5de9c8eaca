#include "tests/support/registry.h"
#include "tests/support/window_driver.h"

#include <QSemaphore>
#include <QStatusBar>
#include <QThread>

using namespace stowage;
using namespace stowage::test;
using namespace stowage::ui;

namespace {

constexpr int generousTimeout = 60'000;

void ignoreError(const QString& /*message*/) {}

void waitForStop(const Job& job) {
    QSemaphore stopped;
    const std::stop_callback release(job.stop(), [&] { stopped.release(); });
    stopped.acquire();
}

// Jobs with one thread run in order, so everything before this job has been delivered or dropped when it arrives.
bool drain(Jobs& jobs) {
    bool arrived = false;
    jobs.start([&](const Job& job) { job.post([&] { arrived = true; }); });
    return QTest::qWaitFor([&] { return arrived; }, generousTimeout);
}

void clickWhenVisible(const WindowDriver& user, const QString& text) {
    const auto* statusBar = user.window.statusBar();
    const auto buttons = statusBar->findChildren<QToolButton*>();
    QToolButton* button = *std::ranges::find(buttons, text, &QToolButton::text);
    if (!QTest::qWaitFor([&] { return button->isVisible(); }, generousTimeout))
        throw std::runtime_error("no visible button " + text.toStdString());
    QTest::mouseClick(button, Qt::LeftButton);
}

// Leaves the window comparing the planners, one of which would search for over an hour.
void startEndlessComparison(WindowDriver& user) {
    Document document = stubbornProblem();
    document.options.planner = "tflm";
    user.bench.planJob.setContext({.search = {.timeLimit = 6000}});
    user.bench.session.open({.content = problemOf(std::move(document))});
    if (!QTest::qWaitFor([&] { return user.bench.planJob.sceneIsFinal(); }, generousTimeout))
        throw std::runtime_error("the chosen planner did not finish");
}

bool allTotalsAreKnown(const WindowDriver& user) {
    return std::ranges::all_of(user.bench.planJob.summaries(), &PlannerSummary::current);
}

}  // namespace

class JobsTest : public QObject {
    Q_OBJECT

private slots:
    void workRunsElsewhereAndIsDeliveredHere() {
        Jobs jobs(1, ignoreError);
        const QThread* worker = nullptr;
        const QThread* receiver = nullptr;
        jobs.start([&](const Job& job) {
            job.post([&, here = QThread::currentThread()] {
                worker = here;
                receiver = QThread::currentThread();
            });
        });
        QVERIFY(drain(jobs));
        QVERIFY(worker != thread() && receiver == thread());
    }

    void cancellingStopsWorkDropsItsResultsAndForgetsTheQueue() {
        QSemaphore posted;
        std::atomic<bool> queuedWorkRan = false;
        int delivered = 0;
        Jobs jobs(1, ignoreError);
        jobs.start([&](const Job& job) {
            job.post([&] { ++delivered; });
            posted.release();
            waitForStop(job);
            job.post([&] { ++delivered; });
        });
        jobs.start([&](const Job&) { queuedWorkRan = true; });
        posted.acquire();
        jobs.cancel();
        QVERIFY(drain(jobs));
        QCOMPARE(delivered, 0);
        QVERIFY(!queuedWorkRan);
    }

    void theDestructorStopsTheWorkAndWaitsForIt() {
        std::atomic<bool> finished = false;
        {
            Jobs jobs(1, ignoreError);
            jobs.start([&](const Job& job) {
                waitForStop(job);
                finished = true;
            });
        }
        QVERIFY(finished);
    }

    void anExceptionBecomesAMessage() {
        QStringList messages;
        Jobs jobs(1, [&](const QString& message) { messages << message; });
        jobs.start([](const Job&) { throw std::bad_alloc(); });
        jobs.start([](const Job&) { throw std::runtime_error("the disk is gone"); });
        QVERIFY(drain(jobs));
        QCOMPARE(messages, QStringList({u"There is not enough memory."_s, u"the disk is gone"_s}));
    }

    void cancelKeepsThePlanAndResumeFinishesTheComparison() {
        WindowDriver user;
        startEndlessComparison(user);
        clickWhenVisible(user, u"Cancel"_s);
        QVERIFY(!user.bench.planJob.isBusy() && user.bench.planJob.sceneIsFinal());
        QVERIFY(!allTotalsAreKnown(user));

        user.bench.planJob.setContext(briefly());
        clickWhenVisible(user, u"Resume planning"_s);
        user.settle();
        QVERIFY(allTotalsAreKnown(user));
        QVERIFY(!user.button(u"Resume planning"_s).isVisible());
    }

    void anEditAfterCancelPlansAgain() {
        WindowDriver user;
        startEndlessComparison(user);
        clickWhenVisible(user, u"Cancel"_s);
        user.bench.planJob.setContext(briefly());
        user.canvas().setFocus();
        user.key(Qt::Key_T, Qt::ControlModifier);
        QVERIFY(allTotalsAreKnown(user) && user.scene().problem().document == user.document());
        QVERIFY(!user.button(u"Resume planning"_s).isVisible());
    }

    void aCancelledFileNeverReplacesTheDocument() {
        WindowDriver user;
        const std::string name = user.document().name;
        user.bench.loader.open(u":/samples/five_boxes.json"_s);
        QCOMPARE(&user.bench.currentActivity(), &user.bench.loader);
        user.bench.currentActivity().cancel();
        QVERIFY(!user.bench.isBusy());
        user.open(user.folder.filePath(u"missing.json"_s));
        QCOMPARE(user.document().name, name);
    }
};

REGISTER_TEST(JobsTest)
#include "jobs_test.moc"
