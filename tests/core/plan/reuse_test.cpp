#include "core/explain/reuse_description.h"
#include "core/io/export.h"
#include "core/plan/option_table.h"
#include "core/verify/execution.h"
#include "tests/support/random_graph.h"
#include "tests/support/registry.h"
#include "tests/support/vectors.h"

#include <sstream>

using namespace stowage;
using namespace stowage::test;

namespace {

// x → relu → a → reshape → b → relu → c → add with a → y.
Document chainAt(std::string_view level) {
    return documentOf(fmt::format(R"("reuse": "{}", "tensors": [{{"name": "x", "size": 64, "role": "input"}},
        {{"name": "a", "size": 64}}, {{"name": "b", "size": 64}}, {{"name": "c", "size": 64}},
        {{"name": "y", "size": 64, "role": "output"}}], "ops": [
        {{"name": "first", "inputs": ["x"], "outputs": ["a"], "inplace": true}},
        {{"name": "reshape", "inputs": ["a"], "outputs": ["b"], "view": true}},
        {{"name": "second", "inputs": ["b"], "outputs": ["c"], "inplace": true}},
        {{"name": "add", "inputs": ["c", "a"], "outputs": ["y"], "inplace": true}}])",
                                  level));
}

TensorId idOf(const Problem& problem, std::string_view name) {
    return *problem.items[itemNamed(problem, name)].origin.tensor();
}

Document loopOver(std::string_view body, std::string_view after = "") {
    return documentOf(
        fmt::format(R"("tensors": [{{"name": "x", "size": 8, "role": "input"}}, {{"name": "y", "size": 8}},
        {{"name": "z", "size": 8}}], "ops": [{{"name": "loop", "inputs": ["x"], "outputs": ["y"], "body": {{{}}}}}{}])",
                    body, after));
}

constexpr std::string_view twoSteps =
    R"("tensors": [{"name": "h", "size": 8}], "carry": [{"from": "y", "to": "x"}], "ops": [
    {"name": "f", "inputs": ["x"], "outputs": ["h"]}, {"name": "g", "inputs": ["h"], "outputs": ["y"]}])";

// Whether every tile holds the value that each op of the group reads from it.
bool tilesHold(const Document& document, const FusionGroup& group) {
    std::map<TensorId, TensorId> held;
    for (const TensorId input : group.inputs) held[input] = input;
    for (Step step = group.steps.first; step <= group.steps.last; ++step) {
        const Op& op = *opAt(document, step);
        if (!std::ranges::all_of(op.inputs, [&](TensorId input) { return held[group.tileOf.at(input)] == input; }))
            return false;
        for (const TensorId result : op.outputs) held[group.tileOf.at(result)] = result;
    }
    return true;
}

}  // namespace

class ReuseTest : public QObject {
    Q_OBJECT

private slots:
    void matchesXnnpacksInPlaceRule() {
        for (const auto& vector : vectorsOf("xnnpack-graph")) {
            Document document = documentIn(vector["problem"].dump());
            document.options = overridden(document.options, {.reuse = ReuseLevel::Xnnpack, .io = IoMode::Outside});
            const Solution solution = solved(document, "xnnpack");
            QCOMPARE(solution.total(), vector["expect"]["arena"].get<Bytes>());
            for (const auto& [name, offset] : vector["expect"]["offsets"].items())
                QCOMPARE(solution.placementOf(itemNamed(solution.problem(), name)).offset, offset.get<Bytes>());
        }
    }

    void matchesAclsGroupsAndTiles() {
        for (const auto& vector : vectorsOf("acl")) {
            Document document = documentIn(vector["problem"].dump());
            document.options.reuse = ReuseLevel::Fusion;
            const nlohmann::json plan = exported(solved(document, "openvino"));
            QCOMPARE(plan["groups"].dump(), vector["expect"]["groups"].dump());
            QCOMPARE(plan["rejected"].dump(), vector["expect"]["rejected"].dump());
            QCOMPARE(plan["refusals"].dump(), vector["refusals"].dump());
        }
    }

    void eachLevelSharesMoreAndSaysWhy() {
        QCOMPARE(problemOf(chainAt("none"))->blocks.size(), 5U);
        QCOMPARE(problemOf(chainAt("views"))->blocks.size(), 4U);
        const auto problem = problemOf(chainAt("inplace"));
        QCOMPARE(problem->blocks.size(), 2U);
        QCOMPARE(describeSharingWithInput(*problem, idOf(*problem, "a")), "overwrites 'x' in place");
        QCOMPARE(describeSharingWithInput(*problem, idOf(*problem, "b")), "is a view of 'a'");
        VERIFY_CONTAINS(describeSharingWithInput(*problem, idOf(*problem, "c")), "'b' are still needed");
        QCOMPARE(describeSharingWithResults(*problem, idOf(*problem, "c")), "by 'y' in place");
        const auto plain = problemOf(chainAt("none"));
        VERIFY_CONTAINS(describeSharingWithInput(*plain, idOf(*plain, "a")), "level is 'none'");
    }

    void aBroadcastInputIsNotOverwritten() {
        const auto problem = problemOf(documentOf(R"("tensors": [{"name": "row", "shape": [1, 8], "dtype": "f32"},
            {"name": "mask", "shape": [4, 8], "dtype": "bool"}],
            "ops": [{"name": "less", "inputs": ["row"], "outputs": ["mask"], "inplace": true, "fusion": "simple"}])"));
        QCOMPARE(problem->blocks.size(), 2U);
    }

    void keptInputsAreNeverOverwritten() {
        Document document = chainAt("inplace");
        document.options.io = IoMode::Kept;
        const auto problem = problemOf(document);
        VERIFY_CONTAINS(describeSharingWithInput(*problem, idOf(*problem, "a")), "needs 'x' intact");
    }

    void aRequiredOpRunsInPlaceAtEveryLevelOrFails() {
        Document document = chainAt("none");
        document.ops.edit(OpId{2}).inPlace = InPlace::Required;
        for (const ReuseLevel level : {ReuseLevel::None, ReuseLevel::InPlace, ReuseLevel::Fusion}) {
            document.options.reuse = level;
            for (const char* planner : {"auto", "ccv"}) {
                const Solution solution = solved(document, planner);
                QCOMPARE(solution.placementOf(itemNamed(solution.problem(), "c")),
                         solution.placementOf(itemNamed(solution.problem(), "b")));
            }
        }
        document.ops.edit(OpId{1}).inPlace = InPlace::Required;
        VERIFY_CONTAINS(errorOf(buildProblem(document)), "op 'reshape' must run in place");
    }

    void recordedOffsetsOutrankReuse() {
        Document document = chainAt("inplace");
        for (const TensorId id : document.tensors.ids()) document.tensors.edit(id).recordedOffset = 64 * indexOf(id);
        QCOMPARE(offsetsOf(solved(document, "recorded")), (std::vector<Bytes>{0, 64, 128, 192, 256}));
        QCOMPARE(solved(document, "auto").total(), 128);
    }

    void aLoopHoldsItsTensorsThroughout() {
        const auto problem = problemOf(loopOver(twoSteps));
        for (const char* name : {"x", "y"}) QCOMPARE(problem->items[itemNamed(*problem, name)].life, (Lifetime{0, 2}));
        QCOMPARE(problem->items[itemNamed(*problem, "h")].life, (Lifetime{1, 2}));
    }

    void aTargetThatIsNeededAgainGetsASlot() {
        const auto problem =
            problemOf(loopOver(twoSteps, R"(, {"name": "after", "inputs": ["x", "y"], "outputs": ["z"]})"));
        QCOMPARE(problem->items[itemNamed(*problem, "x [carried]")].life, (Lifetime{0, 2}));
        QCOMPARE(problem->document.tensors.size(), 4U);
    }

    void badGraphsNameTheCulprit() {
        const auto errorIn = [](std::string_view body, std::string_view after = "") {
            try {
                return errorOf(buildProblem(loopOver(body, after)));
            } catch (const std::runtime_error& error) {
                return std::string(error.what());
            }
        };
        VERIFY_CONTAINS(errorIn(R"("ops": [{"name": "f", "inputs": ["x"], "outputs": ["y"]}],
            "carry": [{"from": "y", "to": "x"}, {"from": "x", "to": "y"}])"),
                        "op 'loop': the carries through 'x' form a cycle");
        VERIFY_CONTAINS(errorIn(R"("ops": [{"name": "f", "inputs": ["q"], "outputs": ["y"]}])"),
                        "op 'f': there is no tensor 'q'");
        VERIFY_CONTAINS(errorIn(R"("ops": [{"name": "f", "inputs": ["x"], "outputs": ["z"]}])"),
                        "writes its output 'y'");
        VERIFY_CONTAINS(errorIn(R"("ops": [])"), "op 'loop': body: it holds no ops");
        VERIFY_CONTAINS(errorIn(twoSteps, R"(, {"name": "after", "inputs": ["h"]})"),
                        "'h', which exists only inside op 'loop'");
        VERIFY_CONTAINS(
            errorIn(R"("tensors": [{"name": "h", "size": 8}], "ops": [{"name": "f", "inputs": ["h"], "outputs": ["y"]},
            {"name": "g", "inputs": ["y"], "outputs": ["h"]}])"),
            "op 'f' reads it before op 'g' writes it");
    }

    void everyPlannerSurvivesARunAtEveryLevel() {
        QVERIFY(holdsForRandomSeeds(60, [](auto& random) {
            Document document = randomGraph(random);
            for (std::size_t level = 0; level < reuseLevelWords.words.size(); ++level) {
                document.options.reuse = static_cast<ReuseLevel>(level);
                const auto problem = problemOf(document);
                for (const Planner* planner : plannersFor(*problem)) {
                    const Solution solution = must(solve(problem, *planner, briefly()));
                    if (!solution.faults().empty() || solution.total() < solution.lowerBound()) return false;
                }
            }
            return true;
        }));
    }

    void noTileLosesAValue() {
        QVERIFY(holdsForRandomSeeds(500, [](auto& random) {
            Document document = randomGraph(random, 0);
            document.options.reuse = ReuseLevel::Fusion;
            const auto problem = problemOf(document);
            return std::ranges::all_of(problem->fusion.groups,
                                       [&](const FusionGroup& group) { return tilesHold(document, group); });
        }));
    }

    void graphsSurviveASave() {
        QVERIFY(holdsForRandomSeeds(200, [](auto& random) {
            const std::string saved = savedText(randomGraph(random));
            return savedText(documentIn(saved)) == saved;
        }));
    }

    void theRunCatchesWhatLifetimesHide() {
        // The layout is sound for the lifetimes that the problem states, but the carry would destroy x.
        const Solution sound =
            solved(loopOver(twoSteps, R"(, {"name": "after", "inputs": ["x", "y"], "outputs": ["z"]})"), "no-reuse");
        const Problem& problem = sound.problem();
        Plan plan = sound.plan();
        QVERIFY(verifyExecution(problem, plan));
        plan.placements[problem.items[itemNamed(problem, "x [carried]")].block] =
            sound.placementOf(itemNamed(problem, "x"));
        VERIFY_CONTAINS(errorOf(verifyExecution(problem, plan)), "op 'after' finds the bytes of 'x' overwritten");
    }

    void theRunRefusesSharingThatTheLevelForbids() {
        const Solution sound = solved(chainAt("inplace"), "auto");
        Problem problem = sound.problem();
        problem.document.options.reuse = ReuseLevel::Views;
        VERIFY_CONTAINS(errorOf(verifyExecution(problem, sound.plan())),
                        "op 'first' finds the bytes of 'x' overwritten");
    }
};

REGISTER_TEST(ReuseTest)
#include "reuse_test.moc"
