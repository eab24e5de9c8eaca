#include "core/api/binding.h"
#include "core/plan/flow_record.h"
#include "core/verify/execution.h"
#include "core/verify/happens_before.h"
#include "tests/reference/generators.h"
#include "tests/support/random_graph.h"
#include "tests/support/registry.h"
#include "tests/support/vectors.h"

using namespace stowage;
using namespace stowage::test;

namespace {

Document sample(const QString& name) {
    return documentIn(contentOf(sourcePath(u"samples/%1.json"_s.arg(name))));
}

Document withView(Bytes size = 100, Bytes viewOffset = 8) {
    return documentOf(fmt::format(R"("alignment": 64, "tensors": [{{"name": "x", "size": {}, "role": "input"}},
        {{"name": "part", "size": 16, "view_of": "x", "view_offset": {}}}, {{"name": "w", "size": 4, "role": "constant"}},
        {{"name": "y", "size": 64, "role": "output"}}, {{"name": "idle", "size": 8}}],
        "ops": [{{"name": "f", "inputs": ["part", "w"], "outputs": ["y"]}}])",
                                  size, viewOffset));
}

Binding bindingOf(Document document) {
    return Binding(std::make_shared<const Solution>(solved(std::move(document), "ccv")));
}

}  // namespace

class CcvTest : public QObject {
    Q_OBJECT

private slots:
    void matchesCcv() {
        for (const auto& vector : vectorsOf("ccv")) {
            const nlohmann::json plan = exported(solved(documentIn(vector["problem"].dump()), "ccv"));
            nlohmann::json placement;
            for (const auto& tensor : plan["tensors"])
                placement[tensor["name"].get<std::string>()] = {tensor["arena"], tensor["offset"]};
            QCOMPARE(plan["arenas"].dump(), vector["expect"]["buffers"].dump());
            QCOMPARE(placement.dump(), vector["expect"]["placement"].dump());
            QCOMPARE(plan["reuse_edges"].dump(), vector["expect"]["reuse_edges"].dump());
        }
    }

    void matchesCcvOnLoopsAndChoices() {
        for (const auto& vector : vectorsOf("ccv-control")) {
            const nlohmann::json plan = exported(solved(documentIn(vector["problem"].dump()), "ccv"));
            QCOMPARE(plan["total"].get<Bytes>(), vector["expect"]["total"].get<Bytes>());
            QCOMPARE(plan["unroll"].dump(), vector["expect"]["unroll"].dump());
        }
    }

    void plansHoldInAnyOrderAndReopen() {
        QVERIFY(holdsForRandomSeeds(500, [](auto& random) {
            Document document = randomGraph(random, 3);
            document.options.reuse = static_cast<ReuseLevel>(random() % reuseLevelWords.words.size());
            const Solution solution = solved(document, "ccv");
            const Solution reopened = solved(documentIn(exported(solution).dump()), "recorded");
            return reopened.faults().empty() && offsetsOf(reopened) == offsetsOf(solution);
        }));
    }

    void aSequentialPlanDoesNotHoldInAnyOrder() {
        const Solution solution = solved(sample(u"parallel"_s), "openvino");
        Plan plan = solution.plan();
        plan.traits.holdsInAnySchedule = true;
        VERIFY_CONTAINS(errorOf(verifyExecution(solution.problem(), plan)), "is still using");
    }

    void unrolledCopiesHaveStepsAndNames() {
        const Solution solution = solved(sample(u"loop"_s), "ccv");
        const Problem& problem = solution.problem();
        QCOMPARE(problem.steps, 12);
        QCOMPARE(solution.placementOf(itemNamed(problem, "next")), solution.placementOf(itemNamed(problem, "state")));
        const Origin copy = problem.items[itemNamed(problem, "next [copy 1]")].origin;
        QCOMPARE(originalOf(problem, copy), problem.items[itemNamed(problem, "next")].origin);
    }

    void parallelBranchesMayMeet() {
        const Solution solution = solved(sample(u"parallel"_s), "ccv");
        const Problem& problem = solution.problem();
        const auto others = possiblyLiveWith(problem, HappensBefore(problem), itemNamed(problem, "narrow3"));
        QVERIFY(std::ranges::binary_search(others, itemNamed(problem, "pooled")));
        QVERIFY(!std::ranges::binary_search(others, itemNamed(problem, "joined")));
        QVERIFY(!std::ranges::binary_search(others, itemNamed(problem, "out3")));
    }

    void refusesWithTheReason() {
        const auto refusal = [](const Document& document) {
            return errorOf(solve(problemOf(document), *must(findPlanner("ccv"))));
        };
        VERIFY_CONTAINS(refusal(inferenceProblem(20'000)), "at most 10,000 ops and 10,000 tensors");
        Document document = withView();
        document.tensors.edit(TensorId{3}).last = 4;
        VERIFY_CONTAINS(refusal(document), "steps are given for 'y'");
        document.tensors.edit(TensorId{3}).pin = 0;
        VERIFY_CONTAINS(refusal(document), "cannot pin 'y'");
    }

    void reinitComparesWithTheOriginalPlan() {
        Binding binding = bindingOf(withView());
        must(binding.reinit(withView(32, 4)));
        must(binding.reinit(withView(128, 100)));
        QCOMPARE(must(binding.locate("part")).offset, 100U);
        VERIFY_CONTAINS(errorOf(binding.reinit(withView(129, 0))), "tensor 'x': it now needs 129 B, and has 128 B");
        QCOMPARE(must(binding.locate("part")).offset, 100U);
        VERIFY_CONTAINS(errorOf(bindingOf(sample(u"loop"_s)).reinit(sample(u"loop"_s))), "loops or choices");
    }

    void rebindingMovesViewsAndCanBeUndone() {
        Binding binding = bindingOf(withView());
        const Binding::Address planned = must(binding.locate("part"));
        VERIFY_CONTAINS(errorOf(binding.locate("w")), "has not been bound");
        VERIFY_CONTAINS(errorOf(binding.bind("x", 4096, 99)), "needs 100 B");
        VERIFY_CONTAINS(errorOf(binding.bind("idle", 4096, 99)), "no op uses 'idle'");
        must(binding.bind("x", 4096, 100));
        QCOMPARE(must(binding.locate("part")), Binding::Address{.offset = 4104});
        binding.restore();
        QCOMPARE(must(binding.locate("part")), planned);
        VERIFY_CONTAINS(errorOf(bindingOf(sample(u"loop"_s)).bind("state", 0, 1 << 20)), "carry target");
    }
};

REGISTER_TEST(CcvTest)
#include "ccv_test.moc"
