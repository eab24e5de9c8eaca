#include "core/plan/online_best_fit.h"
#include "core/plan/search/exact_search.h"
#include "core/plan/search/strategy.h"
#include "core/plan/search/sub_packing.h"
#include "core/verify/verdict.h"
#include "tests/reference/generators.h"
#include "tests/reference/plain_planners.h"
#include "tests/support/registry.h"
#include "tests/support/vectors.h"

using namespace stowage;
using namespace stowage::test;

namespace {

using search::ExactSearch;

// A crowded problem with some identical tensors. Half of them also have alignments, and pins that do not collide.
Document tinyDocument(std::mt19937_64& random) {
    const auto below = [&](std::int64_t limit) { return static_cast<std::int64_t>(random() % limit); };
    const bool plain = below(2) == 0;
    Document document;
    Bytes nextPin = 4 * below(3);
    for (std::int64_t left = 3 + below(5); left > 0; --left) {
        Tensor tensor{.size = 1 + below(7), .first = below(6)};
        tensor.last = *tensor.first + below(4);
        if (!plain) tensor.alignment = std::array{1, 1, 2, 4}[below(4)];
        if (!document.tensors.empty() && below(6) == 0) tensor = document.tensors[TensorId{0}];
        tensor.pin = !plain && below(6) == 0 ? std::optional(std::exchange(nextPin, nextPin + 8)) : std::nullopt;
        tensor.name = fmt::format("t{}", left);
        document.tensors.append(tensor);
    }
    return document;
}

bool isValid(const Packing& packing, const Offsets& offsets) {
    for (const PieceId a : offsets.ids()) {
        const Piece& piece = packing.pieces[a];
        if (offsets[a] < 0 || offsets[a] % piece.alignment != 0 || piece.pin.value_or(offsets[a]) != offsets[a])
            return false;
        for (const PieceId b : IdRange<PieceId>(indexOf(a))) {
            const Piece& other = packing.pieces[b];
            const bool apart = offsets[a] + piece.size <= offsets[b] || offsets[b] + other.size <= offsets[a];
            if (!apart && piece.sections.overlaps(other.sections) && !(piece.pin && other.pin)) return false;
        }
    }
    return true;
}

Packing packingOf(const Problem& problem) {
    return search::makeSubPacking(packingsByPool(problem).front().pieces).packing;
}

// With every combination of its rules, the exact search must fit the optimum and prove that nothing less will do.
bool findsAndProves(const Problem& problem, Bytes optimum, Rng rng) {
    const Packing packing = packingOf(problem);
    const bool setByPins = optimum == pinnedHeight(packingsByPool(problem).front());
    for (unsigned rules = 0; rules < 8; ++rules) {
        std::vector<double> priorities(packing.pieces.size());
        for (double& priority : priorities) priority = rng.fraction();
        ExactSearch::Parameters parameters{optimum,
                                           priorities,
                                           static_cast<ExactSearch::SectionRule>(rng.below(2)),
                                           maxBytes,
                                           {(rules & 1U) != 0, (rules & 2U) != 0, (rules & 4U) != 0}};
        ExactSearch exact(packing);
        search::WorkBudget budget(0);
        if (exact.run(parameters, rng, budget) != ExactSearch::Feasibility::Fits) return false;
        if (!isValid(packing, exact.offsets()) || heightOf(packing, exact.offsets()) > optimum) return false;
        --parameters.capacity;
        if (!setByPins && exact.run(parameters, rng, budget) != ExactSearch::Feasibility::Impossible) return false;
    }
    return true;
}

Solution searched(const Document& document, const PlanContext& context) {
    return must(solve(problemOf(document), *must(findPlanner("auto")), context));
}

}  // namespace

class SearchTest : public QObject {
    Q_OBJECT

private slots:
    void everyRuleAgreesWithExhaustiveSearch() {
        int cases = 0;
        int aboveThePeak = 0;
        QVERIFY(holdsForRandomSeeds(3000, [&](auto& random) {
            const auto problem = problemOf(tinyDocument(random));
            const Bytes optimum = leastHeight(*problem);
            ++cases;
            aboveThePeak += optimum > lowerBoundOf(*problem) ? 1 : 0;
            return findsAndProves(*problem, optimum, Rng(random()));
        }));
        QVERIFY(aboveThePeak > cases / 15);  // Otherwise the generator poses no real problems.
    }

    void provesTheKnownOptima() {
        for (const auto& vector : vectorsOf("optimal")) {
            const Document document = documentIn(vector["problem"].dump());
            const auto optimum = vector["expect"]["optimum"].get<Bytes>();
            for (std::uint64_t seed = 0; seed < 10; ++seed)
                QVERIFY(findsAndProves(*problemOf(document), optimum, Rng(seed)));
            const Solution solution = searched(document, {});
            QCOMPARE(solution.total(), optimum);
            QVERIFY(isOptimal(solution));
        }
    }

    void autoProvesTinyProblems() {
        QVERIFY(holdsForRandomSeeds(500, [](auto& random) {
            const Solution solution = searched(tinyDocument(random), {});
            return isOptimal(solution) && solution.total() == leastHeight(solution.problem());
        }));
    }

    void everyStrategyKeepsPinsAndAlignments() {
        using namespace search;
        for (const StrategyFactory make :
             {makeTargetSearch, makeDescendingSearch, makeSqueakyWheel, makePeakFirst, makeExactRepair, makeCompaction,
              makeCoarsening, makeWindowRepair, makeCriticalCore}) {
            int gains = 0;
            for (std::uint64_t seed = 1; seed <= 6 && gains < 2; ++seed) {
                Document document = make == makeCoarsening
                                        ? wornProblem(100, seed)
                                        : inferenceProblem(make == makeWindowRepair ? 14'000 : 150, seed);
                document.tensors.edit(TensorId{1}).alignment = 192;
                document.tensors.edit(TensorId{2}).pin = 0;
                const Subproblem subproblem(packingOf(*problemOf(document)));
                const Offsets start = packOnlineBestFit(subproblem.packing);
                WorkBudget budget(5'000'000);
                const SearchResult result =
                    make(subproblem, Rng(seed), {})
                        ->advance({start, heightOf(subproblem.packing, start), subproblem.peak + 4096}, budget);
                gains += result.offsets ? 1 : 0;
                QVERIFY(isValid(subproblem.packing, result.offsets.value_or(start)));
            }
            QVERIFY(gains > 0);
        }
    }

    // All the runs of one attempt together could use up the effort that the other strategies need.
    void aLargeCriticalCoreTakesOneRunAtATime() {
        using namespace search;
        for (std::uint64_t seed = 1; seed <= 5; ++seed) {
            const Subproblem subproblem(packingOf(*problemOf(wornProblem(1000, seed))));
            const Offsets start = packOnlineBestFit(subproblem.packing);
            WorkBudget budget(1'000'000);
            makeCriticalCore(subproblem, Rng(seed), {})
                ->advance({start, heightOf(subproblem.packing, start), subproblem.peak}, budget);
            QVERIFY(budget.spent() < 20'000'000);
        }
    }

    void fillsATiling() { QCOMPARE(searched(tilingProblem(200), {}).total(), tilingHeight); }

    void packsAWornTilingAsTightlyAsItWasCut() {
        for (std::uint64_t seed = 1; seed <= 3; ++seed) {
            Document document = wornProblem(300, seed);
            document.options.capacity[allPools] = tilingHeight;
            QVERIFY(searched(document, {.search = {.effort = 0.1, .stopWhenFits = true}}).total() <= tilingHeight);
        }
    }

    void provesABoundAboveThePeakOfALargeProblem() {
        // The two aligned tensors cannot both lie within the peak. The others only make the problem large.
        Document document =
            documentOf(R"("tensors": [{"name": "a", "size": 600, "first": 0, "last": 1, "alignment": 512},
                                                      {"name": "b", "size": 600, "first": 0, "last": 1, "alignment": 512}])");
        for (Step step = 1; step < 3000; ++step)
            document.tensors.append({.name = fmt::format("t{}", step), .size = 8, .first = step, .last = step + 1});
        const Solution solution = searched(document, {});
        QCOMPARE(solution.total(), 1024 + 600);
        QVERIFY(isOptimal(solution));
    }

    void joiningSectionsKeepsTheConflicts() {
        QVERIFY(holdsForRandomSeeds(200, [](auto& random) {
            Packing before = packingOf(*problemOf(inferenceProblem(40, random())));
            std::erase_if(before.pieces, [&](const Piece&) { return random() % 2 == 0; });
            Packing after = before;
            search::joinSections(after);
            const auto conflictsIn = [](const Packing& packing) {
                std::vector<bool> conflicts;
                for (const Piece& one : packing.pieces) {
                    for (const Piece& other : packing.pieces)
                        conflicts.push_back(one.sections.overlaps(other.sections));
                }
                return conflicts;
            };
            return conflictsIn(before) == conflictsIn(after) && after.sectionCount <= after.pieces.size();
        }));
    }

    void threadsDoNotChangeThePlan() {
        for (const Document& document : {stubbornProblem(), wornProblem(1200, 3), inferenceProblem(6000, 2)}) {
            const Solution alone = searched(document, {.threads = 1, .search = {.effort = 0.06}});
            const Solution together = searched(document, {.threads = 5, .search = {.effort = 0.06}});
            QVERIFY(alone.plan() == together.plan() && alone.lowerBound() == together.lowerBound());
        }
    }

    void stopsWhenItFitsAndSaysWhyNot() {
        Document document = stubbornProblem();
        const Solution quick = searched(document, {.search = {.effort = 0}});
        document.options.capacity[allPools] = quick.total() + 99;
        document.options.reserve[allPools] = 100;
        const Solution fitted = searched(document, {.search = {.timeLimit = 600, .stopWhenFits = true}});
        QCOMPARE(verdictOf(fitted), Verdict::Fits);
        VERIFY_CONTAINS(describeVerdict(searched(document, {.search = {.effort = 0}})), "not found yet");
        document.options.capacity[allPools] = quick.problem().live.peak;
        VERIFY_CONTAINS(describeVerdict(searched(document, briefly())), "cannot fit, proved");
    }
};

REGISTER_TEST(SearchTest)
#include "search_test.moc"
