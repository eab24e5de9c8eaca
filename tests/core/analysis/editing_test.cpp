#include "core/explain/difference.h"
#include "core/model/edit.h"
#include "core/plan/replay.h"
#include "tests/reference/generators.h"
#include "tests/support/fixtures.h"
#include "tests/support/registry.h"

using namespace stowage;
using namespace stowage::test;

namespace {

std::string sentenceOf(const char* sample, const char* planner, std::string_view tensor) {
    const Solution solution = solved(documentIn(contentOf(sourcePath(formatted("samples/{}.json", sample)))), planner);
    const Replay replay(solution.problem(), solution.plan(), solution.planner());
    return replay.describe(
        replay.decision(replay.turnOf(solution.problem().items[itemNamed(solution.problem(), tensor)].block)));
}

}  // namespace

class EditingTest : public QObject {
    Q_OBJECT

private slots:
    void removalRenumbersAndUndoes() {
        QVERIFY(holdsForRandomSeeds(300, [](auto& random) {
            const Document original = randomDocument(random);
            std::vector<TensorId> doomed;
            for (const TensorId id : original.tensors.ids()) {
                if (random() % 4 == 0) doomed.push_back(id);
            }
            Document document = original;
            const Edit undo = applyEdit(document, removalOf(document, doomed));
            const Document after = document;
            const Edit redo = applyEdit(document, undo);
            const bool undone = document == original;
            applyEdit(document, redo);
            return undone && document == after && buildProblem(after) &&
                   after.tensors.size() + doomed.size() == original.tensors.size();
        }));
    }

    void anUndoStepHoldsOnlyWhatChanged() {
        const Document original = inferenceProblem(5000);
        Document document = original;
        const Edit undo =
            applyEdit(document, {.replaced = {{TensorId{7}, {.name = "other", .size = 1, .first = 0, .last = 0}}}});
        QCOMPARE(undo.replaced.size() + undo.inserted.size(), 1U);
        QCOMPARE(&document.tensors[TensorId{4000}], &original.tensors[TensorId{4000}]);
        QCOMPARE(applyEdit(document, removalOf(document, {TensorId{0}})).inserted.size(), 1U);
    }

    void aFreedViewStaysInItsOwnersPool() {
        Document document = documentOf(R"("tensors": [{"name": "a", "size": 4, "first": 0, "last": 0, "pool": "gpu"},
            {"name": "v", "size": 4, "first": 0, "last": 0, "view_of": "a"},
            {"name": "w", "size": 4, "first": 0, "last": 0, "view_of": "v"}])");
        applyEdit(document, removalOf(document, {TensorId{1}}));
        QCOMPARE(document.pools[tensorNamed(document, "w").pool], "gpu");
    }

    void additionsGetNamesOfTheirOwn() {
        const Edit edit = additionOf(documentIn("id,lower,upper,size\na,0,1,1\na 2,0,1,1\n"),
                                     {{.name = "a"}, {.name = "a"}, {.name = "b"}});
        QCOMPARE(fmt::format("{}|{}|{}", edit.inserted[0].second.name, edit.inserted[1].second.name,
                             edit.inserted[2].second.name),
                 "a 3|a 4|b");
    }

    void aReplayMakesThePlansOwnDecisions() {
        QVERIFY(holdsForRandomSeeds(150, [](auto& random) {
            const Document document = randomDocument(random);
            for (const Planner& planner : planners()) {
                if (!planner.greedy) continue;
                const Solution solution = solved(document, planner.id);
                const Replay replay(solution.problem(), solution.plan(), planner);
                for (std::size_t turn = 0; turn < replay.size(); ++turn) {
                    const Decision decision = replay.decision(turn);
                    const bool hopsEndThere =
                        decision.hops.empty() || decision.hops.back().to == decision.placement.offset;
                    if (decision.placement != solution.plan().placements[decision.block] || !hopsEndThere ||
                        replay.describe(decision).empty())
                        return false;
                }
            }
            return true;
        }));
    }

    void decisionsAreToldWithTheirNumbers() {
        QCOMPARE(sentenceOf("xnnpack_loses", "xnnpack", "C"),
                 "C (8 KiB, steps 2–3) has one neighbour, so it goes on top, at 16 KiB. It would fit in the 8 KiB at "
                 "the bottom, "
                 "where XNNPACK never looks; that costs 8 KiB here.");
        VERIFY_CONTAINS(sentenceOf("openvino_loses", "openvino", "D"),
                        "no gap between its neighbours, so it goes on top, at 18 KiB. The arena grows to 22 KiB.");
    }

    void aDifferenceMatchesByName() {
        const Solution before =
            solved(documentIn("id,lower,upper,size\ngone,0,2,8\nmoves,0,2,4\ngrows,5,6,1\nstays,7,8,1\n"), "openvino");
        const Solution after =
            solved(documentIn("id,lower,upper,size\nmoves,0,2,4\ngrows,5,6,2\nstays,7,8,1\nnew,9,10,1\n"), "openvino");
        QCOMPARE(describeChanges(differenceOf(before, after)), "1 moved, 1 edited, 1 added and 1 removed");
        QCOMPARE(differenceOf(before, after).growth, -8);
    }
};

REGISTER_TEST(EditingTest)
#include "editing_test.moc"
