#include "core/verify/verdict.h"
#include "tests/support/fixtures.h"
#include "tests/support/registry.h"

using namespace stowage;
using namespace stowage::test;

namespace {

Document graph() {
    return documentOf(R"("tensors": [
        {"name": "x", "size": 10, "role": "input"}, {"name": "w", "size": 99, "role": "constant"},
        {"name": "a", "shape": [3, 3], "dtype": "int4"}, {"name": "unread", "size": 1}, {"name": "b", "size": 30},
        {"name": "y", "size": 4, "role": "output"}, {"name": "sum", "size": 2, "zeroed": true}],
      "ops": [{"name": "p", "inputs": ["x", "w"], "outputs": ["a"]},
              {"name": "q", "inputs": ["a"], "outputs": ["y", "unread"], "workspace": 7},
              {"name": "r", "inputs": ["sum"], "outputs": ["b"]}, {"name": "s", "inputs": ["a", "b"]}])");
}

std::string lifeOf(const Problem& problem, std::string_view name) {
    return formatSteps(problem.items[itemNamed(problem, name)].life);
}

}  // namespace

class ProblemTest : public QObject {
    Q_OBJECT

private slots:
    void derivesLifetimesFromOps() {
        const auto problem = problemOf(graph());
        QCOMPARE(lifeOf(*problem, "x"), "step 0");
        QCOMPARE(lifeOf(*problem, "a"), "steps 0–3");
        QCOMPARE(lifeOf(*problem, "unread"), "step 1");
        QCOMPARE(lifeOf(*problem, "y"), "steps 1–3");
        QCOMPARE(lifeOf(*problem, "sum"), "step 2");
        QCOMPARE(lifeOf(*problem, "q:workspace"), "step 1");
        QCOMPARE(problem->items[itemNamed(*problem, "a")].size, 5);
        QCOMPARE(problem->leftOut.size(), 1U);
        QCOMPARE(problem->live.peak, 41);
        QCOMPARE(problem->live.peakStep, 2);
        QCOMPARE(problem->peakCount, 4U);
        QCOMPARE(problem->usage.idleRanges(TensorId{2}, {0, 3}), (std::vector<Lifetime>{{2, 2}}));
    }

    void honoursTheIoMode() {
        Document document = graph();
        document.options.io = IoMode::Kept;
        QCOMPARE(lifeOf(*problemOf(document), "x"), "steps 0–3");
        QCOMPARE(lifeOf(*problemOf(document), "y"), "steps 0–3");
        document.options.io = IoMode::Outside;
        QCOMPARE(std::ranges::count(problemOf(document)->leftOut, OmissionReason::Outside, &LeftOut::reason), 2);
    }

    void marksALifetimeShorterThanTheGraphNeeds() {
        Document document = graph();
        document.tensors.edit(TensorId{2}).last = 1;
        document.tensors.edit(TensorId{3}).last = 3;
        const auto problem = problemOf(document);
        QVERIFY(problem->items[itemNamed(*problem, "a")].whatIf);
        QVERIFY(!problem->items[itemNamed(*problem, "unread")].whatIf);
    }

    void viewsKeepTheirBaseAliveAndCountOnce() {
        const auto problem = problemOf(documentOf(R"("tensors": [
            {"name": "tail", "size": 2, "view_of": "half", "view_offset": 2, "first": 5, "last": 6},
            {"name": "half", "size": 4, "view_of": "whole", "view_offset": 4, "first": 1, "last": 1},
            {"name": "whole", "size": 8, "first": 0, "last": 1}])"));
        QCOMPARE(problem->blocks.size(), 1U);
        QCOMPARE(formatSteps(problem->blocks.front().life), "steps 0–6");
        QCOMPARE(problem->items.front().offsetInBlock, 6);
        QCOMPARE(problem->live.peak, 8);
    }

    void boundsEachPoolOnItsOwn() {
        Document document = documentOf(R"("tensors": [{"name": "a", "size": 8, "first": 0, "last": 0},
            {"name": "b", "size": 4, "first": 1, "last": 1, "pool": "gpu", "offset": 16}])");
        QCOMPARE(problemOf(document)->live.peak, 8);
        QCOMPARE(lowerBoundOf(*problemOf(document)), 28);
        document.options.pool = "gpu";
        QCOMPARE(problemOf(document)->items.size(), 1U);
    }

    void judgesCapacityWithTheReserve() {
        Document document = documentOf(
            R"("capacity": 100, "reserve": 40, "tensors": [{"name": "a", "size": 60, "first": 0, "last": 0}])");
        QCOMPARE(describeVerdict(solved(document, "auto")), "the tensors and the reserve fit · 0 B spare");
        document.options.reserve = {{"cpu", 41}};
        QCOMPARE(describeVerdict(solved(document, "auto")), "cannot fit, proved · 1 B over");
        document.options.reserve.clear();
        document.tensors.append({.name = "unknown", .first = 0, .last = 0});
        QCOMPARE(verdictOf(solved(document, "auto")), Verdict::Unknown);
    }

    void theProfileEqualsACountAtEveryStep() {
        QVERIFY(holdsForRandomSeeds(100, [](auto& random) {
            const auto problem = problemOf(randomDocument(random));
            for (Step step = 0; step <= problem->steps; ++step) {
                Bytes live = 0;
                for (const Block& block : problem->blocks) live += block.life.contains(step) ? block.size : 0;
                const bool beatsPeak =
                    step < problem->live.peakStep ? live >= problem->live.peak : live > problem->live.peak;
                if (live != problem->live.at(step) || beatsPeak) return false;
            }
            return true;
        }));
    }

    void aCopyDoesNotSeeLaterEdits() {
        Document document = graph();
        const Document snapshot = document;
        QCOMPARE(&snapshot.tensors[TensorId{0}], &document.tensors[TensorId{0}]);
        document.tensors.edit(TensorId{0}).size = 11;
        document.tensors.append({.name = "new"});
        QVERIFY(snapshot == graph());
    }
};

REGISTER_TEST(ProblemTest)
#include "problem_test.moc"
