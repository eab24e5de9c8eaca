#include "core/explain/advice.h"
#include "core/model/edit.h"
#include "tests/reference/generators.h"
#include "tests/support/registry.h"

#include <QTest>

#include <thread>

using namespace stowage;
using namespace stowage::test;

namespace {

std::shared_ptr<const Problem> problemOf(Document document) {
    return std::make_shared<const Problem>(buildProblem(std::move(document)).value());
}

Result<Solution> search(const std::shared_ptr<const Problem>& problem, const PlanContext& context) {
    return solve(problem, **findPlanner("auto"), context);
}

}  // namespace

// Covers all that the core does on several threads, or lets its callers do. This test does not link the window, so that
// it builds quickly for ThreadSanitizer.
class ThreadsTest : public QObject {
    Q_OBJECT

private slots:
    void aSearchGivesOnePlanOnAnyNumberOfThreads() {
        for (const Document& document : {inferenceProblem(3000), tilingProblem(600)}) {
            const auto problem = problemOf(document);
            const auto planOn = [&](unsigned threads) {
                return search(problem, {.threads = threads, .search = {.effort = 0.02}}).value().plan();
            };
            QVERIFY(planOn(1) == planOn(4));
        }
    }

    void anotherThreadEndsASearch() {
        const auto problem = problemOf(inferenceProblem(3000));
        std::stop_source stop;
        std::atomic<bool> finishNow = false;
        std::vector<std::jthread> stoppers;
        PlanContext context{
            .stop = stop.get_token(), .threads = 4, .search = {.timeLimit = 600, .finishNow = &finishNow}};
        context.onSearch = [&](const SearchProgress&) { stoppers.emplace_back([&] { finishNow = true; }); };
        QVERIFY(search(problem, context).has_value());

        context.search.finishNow = nullptr;
        context.onSearch = [&](const SearchProgress&) { stoppers.emplace_back([&] { stop.request_stop(); }).join(); };
        QVERIFY(search(problem, context).error().cancelled);
    }

    void adviceIsTheSameOnAnyNumberOfThreads() {
        const Document document = decoderGraph(2);
        const Solution solution = solve(document).value();
        const auto adviceOn = [&](unsigned threads) {
            const Advice advice =
                adviceFor(document, solution, {.threads = threads, .search = {.effort = 0.02}}).value();
            std::vector<std::pair<std::string, Bytes>> totals;
            for (const auto* list : {&advice.suggestions, &advice.whatIfs, &advice.ruledOut})
                for (const Suggestion& suggestion : *list) totals.emplace_back(suggestion.title, suggestion.total);
            return totals;
        };
        const auto alone = adviceOn(1);
        QVERIFY(!alone.empty());
        QVERIFY(adviceOn(4) == alone);
    }

    void workersReadCopiesWhileTheDocumentIsEdited() {
        Document document = inferenceProblem(1000);
        std::vector<Bytes> peaks(8);
        std::vector<Bytes> expected;
        std::vector<std::jthread> workers;
        for (Bytes& peak : peaks) {
            workers.emplace_back([&peak, copy = document]() mutable { peak = problemOf(std::move(copy))->live.peak; });
            expected.push_back(problemOf(document)->live.peak);
            for (const TensorId id : document.tensors.ids()) *document.tensors.edit(id).size += 64;
        }
        workers.clear();
        QCOMPARE(peaks, expected);
    }

    void plannersShareOneProblem() {
        const auto problem = problemOf(inferenceProblem(300));
        std::atomic<std::size_t> solved = 0;
        std::vector<std::jthread> workers;
        for (const Planner* planner : plannersFor(*problem))
            workers.emplace_back(
                [&, planner] { solved += solve(problem, *planner, {.search = {.effort = 0.002}}) ? 1 : 0; });
        workers.clear();
        QCOMPARE(solved.load(), plannersFor(*problem).size());
    }
};

REGISTER_TEST(ThreadsTest)
#include "threads_test.moc"
