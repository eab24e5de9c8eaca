#include "core/verify/verdict.h"
#include "tests/reference/generators.h"
#include "tests/reference/plain_planners.h"
#include "tests/support/registry.h"
#include "tests/support/vectors.h"

#include <bit>
#include <map>

using namespace stowage;
using namespace stowage::test;

namespace {

Document collidingPins() {
    return documentOf(R"("tensors": [{"name": "left", "size": 8, "first": 0, "last": 2, "offset": 0},
        {"name": "right", "size": 8, "first": 2, "last": 3, "offset": 4}, {"name": "free", "size": 1, "first": 2, "last": 2}])");
}

std::optional<std::string> expectedBuddyRefusal(const Problem& problem) {
    for (const Tensor& tensor : problem.document.tensors) {
        if (tensor.pin) return fmt::format("a run-time allocator cannot honour pins, and '{}' is pinned", tensor.name);
    }
    for (const Pool& pool : problem.pools) {
        for (const Block& block : problem.blocks) {
            if (block.pool == pool.id && block.size > 0 &&
                !std::has_single_bit(static_cast<std::uint64_t>(block.alignment)))
                return fmt::format("a buddy space aligns to powers of two, and {} is not one", block.alignment);
        }
    }
    return std::nullopt;
}

// Returns the message with which a planner must refuse one of randomDocument's problems, or nothing if it must plan it.
// The rules are those of docs/planners.md. A planner that has none here may refuse only as its row in the table says.
std::optional<std::string> expectedRefusal(const Problem& problem, const Planner& planner) {
    if (planner.appliesTo && !planner.appliesTo(problem) && !problem.items.empty())
        return fmt::format("the {} planner does not apply: {}", planner.id, planner.refusal);
    const Document& document = problem.document;
    if (planner.id == "ccv") {
        for (const Tensor& tensor : document.tensors) {
            if (tensor.pin) return fmt::format("ccv makes buffers of its own, so it cannot pin '{}'", tensor.name);
            if (document.options.alignmentInForce() % tensor.alignment != 0)
                return fmt::format("ccv aligns all tensors alike, and '{}' needs an alignment of {}", tensor.name,
                                   tensor.alignment);
        }
    }
    return planner.id == "buddy" ? expectedBuddyRefusal(problem) : std::nullopt;
}

}  // namespace

class PlannersTest : public QObject {
    Q_OBJECT

private slots:
    void matchesTheRealSystems() {
        for (const std::string planner : {"xnnpack", "openvino"}) {
            for (const auto& vector : vectorsOf(planner)) {
                const Solution solution = solved(documentIn(vector["problem"].dump()), planner);
                QCOMPARE(solution.total(), vector["expect"]["arena"].get<Bytes>());
                for (const auto& [name, offset] : vector["expect"]["offsets"].items())
                    QCOMPARE(solution.placementOf(itemNamed(solution.problem(), name)).offset, offset.get<Bytes>());
            }
        }
    }

    void matchesThePlainForms() {
        QVERIFY(holdsForRandomSeeds(400, [](auto& random) {
            const Document document = randomDocument(random, {.pools = false, .views = false});
            return std::ranges::all_of(planners(), [&](const Planner& planner) {
                return !planner.greedy ||
                       offsetsOf(solved(document, planner.id)) == planPlainly(*problemOf(document), planner.id);
            });
        }));
    }

    void matchesThePlainFormsOnDeepIndexes() {
        for (const Document& document : {inferenceProblem(3000), trainingProblem(1500)}) {
            for (const char* planner : {"xnnpack", "openvino", "tflm", "breadth"})
                QCOMPARE(offsetsOf(solved(document, planner)), planPlainly(*problemOf(document), planner));
        }
    }

    void everyPlannerPlansOrRefusesAsDocumented() {
        std::map<std::string_view, int> plans;
        QVERIFY(holdsForRandomSeeds(400, [&](auto& random) {
            const auto problem = problemOf(randomDocument(random));
            const Bytes best = must(solve(problem, defaultPlanner(), briefly())).total();
            const auto behaves = [&](const Planner& planner) {
                const auto solution = solve(problem, planner, briefly());
                if (const auto refusal = expectedRefusal(*problem, planner)) return errorOf(solution) == *refusal;
                must(solution.and_then(&Solution::checkUsable));
                ++plans[planner.id];
                // Auto starts from the greedy plans. A brief search need not beat the other planners.
                const bool autoIsNoWorse = solution->total() >= best || planner.id == "buddy" || planner.id == "ccv";
                return autoIsNoWorse && solution->plan() == must(solve(problem, planner, briefly())).plan();
            };
            return best >= lowerBoundOf(*problem) && std::ranges::all_of(planners(), behaves);
        }));
        for (const Planner& planner : planners())
            QVERIFY2(planner.appliesTo || plans[planner.id] > 0, planner.id.data());
    }

    void autoDoesNotDependOnThreads() {
        const auto problem = problemOf(inferenceProblem(8000));
        int interimPlans = 0;
        const Plan alone = must(solve(problem, planners().front(), {.threads = 1})).plan();
        const Plan together =
            must(
                solve(problem, planners().front(),
                      {.threads = 3,
                       .onInterim = [&](const Plan& plan) { interimPlans += verify(*problem, plan).empty() ? 1 : 0; }}))
                .plan();
        QVERIFY(alone == together);
        QVERIFY(interimPlans > 0);
    }

    void stopsWhenAsked() {
        const std::stop_source source;
        source.request_stop();
        const auto solution =
            solve(problemOf(inferenceProblem(100)), *must(findPlanner("tflm")), {.stop = source.get_token()});
        QVERIFY(!solution && solution.error().cancelled);
    }

    void copesWithStepsFarApart() {
        const Document document =
            documentIn(fmt::format("id,lower,upper,size\na,0,{},8\nb,{},{},8\n", maxStep / 2, maxStep / 4, maxStep));
        for (const Planner* planner : plannersFor(*problemOf(document)))
            QCOMPARE(solved(document, planner->id).total(), 16);
    }

    void collidingPinsAreShownButNotUsable() {
        const Solution solution = solved(collidingPins(), "openvino");
        QCOMPARE(offsetsOf(solution), (std::vector<Bytes>{0, 4, 12}));
        VERIFY_CONTAINS(errorOf(solution.checkUsable()), "'right' (8 B at 4) overlaps 'left' (8 B at 0) at step 2");
        QVERIFY(!solution.lowerBound() && !isOptimal(solution));
    }

    void recordedFitsTheRestAroundWhatItHas() {
        const Document document =
            documentOf(R"("tensors": [{"name": "a", "size": 4, "first": 0, "last": 1, "recorded_offset": 4},
            {"name": "b", "size": 8, "first": 1, "last": 1}])");
        QCOMPARE(offsetsOf(solved(document, "recorded")), (std::vector<Bytes>{4, 8}));
        QCOMPARE(offsetsOf(solved(document, "openvino")), (std::vector<Bytes>{8, 0}));
        QCOMPARE(must(chosenPlanner(*problemOf(document)))->id, "auto");
    }

    void eachLosingSampleTellsItsStory() {
        for (const std::string loser : {"xnnpack", "openvino", "tflm", "breadth", "greedy"}) {
            const Document sample = documentIn(contentOf(sourcePath(formatted("samples/{}_loses.json", loser))));
            for (const Planner& planner : planners()) {
                if (planner.greedy)
                    QCOMPARE(isOptimal(solved(sample, planner.id)), loser != planner.id && loser != "greedy");
            }
        }
    }
};

REGISTER_TEST(PlannersTest)
#include "planners_test.moc"
