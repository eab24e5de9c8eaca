#include "core/order/reorder.h"

#include "core/model/nesting.h"
#include "core/pipeline/pipeline.h"
#include "tests/support/random_graph.h"
#include "tests/support/registry.h"
#include "tests/support/vectors.h"

#include <set>

using namespace stowage;
using namespace stowage::test;

namespace {

Document reordered(Document document) {
    return must(loadDocument({.document = std::move(document)}, {.overrides = {.reorder = true}}));
}

// For each op and input, the ops that have written the input's bytes so far.
std::map<std::pair<std::string, TensorId>, std::set<std::string>> dataflowOf(const Document& document) {
    const auto ownerOf = [&](TensorId id) {
        while (const auto base = document.tensors[id].details->viewOf) id = *base;
        return id;
    };
    std::map<std::pair<std::string, TensorId>, std::set<std::string>> flow;
    std::map<TensorId, std::set<std::string>> writers;
    for (const Op& op : document.ops) {
        for (const TensorId input : op.inputs) flow[{op.name, input}] = writers[ownerOf(input)];
        for (const TensorId output : op.outputs) writers[ownerOf(output)].insert(op.name);
    }
    return flow;
}

Bytes leastPeakOfAllOrders(const Document& document) {
    std::vector<OpId> order = opsIn(document, std::nullopt);
    const auto flow = dataflowOf(document);
    Bytes least = maxBytes;
    do {
        Document permuted = document;
        for (const OpId id : document.ops.ids()) permuted.ops.edit(id) = document.ops[order[indexOf(id)]];
        if (dataflowOf(permuted) != flow) continue;
        if (const auto problem = buildProblem(permuted)) least = std::min(least, problem->live.peak);
    } while (std::ranges::next_permutation(order).found);
    return least;
}

Document smallGraph(std::mt19937_64& random) {
    Document document{
        .options = {.reuse = static_cast<ReuseLevel>(random() % 3), .io = static_cast<IoMode>(random() % 3)}};
    document.tensors.append({.name = "x", .size = 64, .role = Role::Input});
    for (int index = 0; index < 6; ++index) {
        const auto earlier = [&] { return static_cast<TensorId>(index == 0 ? 0 : random() % (index + 1)); };
        Op op{.name = fmt::format("op{}", index),
              .inputs = {earlier()},
              .workspace = random() % 4 == 0 ? 40 : 0,
              .view = random() % 5 == 0};
        if (random() % 2 == 0) op.inputs.push_back(earlier());
        if (random() % 2 == 0) op.inPlace = InPlace::Allowed;
        op.outputs = {document.tensors.append({.name = fmt::format("t{}", index), .size = 32 << random() % 3})};
        if (index == 5 || random() % 8 == 0) document.tensors.edit(op.outputs[0]).role = Role::Output;
        document.ops.append(std::move(op));
    }
    return document;
}

std::string orderOf(const Document& document) {
    std::string names;
    for (const Op& op : document.ops) names += op.name + ' ';
    return names;
}

Document threeBranches() {
    return documentIn(contentOf(sourcePath(u"samples/order.json"_s)));
}

}  // namespace

class ReorderTest : public QObject {
    Q_OBJECT

private slots:
    void reachesTheLeastPeakOfEachVector() {
        for (const auto& vector : vectorsOf("reorder")) {
            Document document = documentIn(vector["problem"].dump());
            document.options.reuse = ReuseLevel::None;
            const Reordering found = must(findOrder(document));
            QCOMPARE(found.peak, vector["expect"]["least_peak"].get<Bytes>());
            QVERIFY(found.proved);
        }
    }

    void agreesWithAllOrdersAtEveryLevel() {
        QVERIFY(holdsForRandomSeeds(150, [](std::mt19937_64& random) {
            const Document document = smallGraph(random);
            const Reordering found = must(findOrder(document));
            return found.proved && found.peak == leastPeakOfAllOrders(document);
        }));
    }

    void keepsTheDataflowOfNestedGraphsAndIsNeverWorse() {
        QVERIFY(holdsForRandomSeeds(300, [](std::mt19937_64& random) {
            Document given = randomGraph(random);
            given.options.reuse = static_cast<ReuseLevel>(random() % 5);
            const Document found = reordered(given);
            const Solution solution = solved(found, "openvino");
            return dataflowOf(found) == dataflowOf(given) &&
                   lowerBoundOf(solution.problem()) <= lowerBoundOf(*problemOf(given)) &&
                   orderOf(documentIn(savedText(found))) == orderOf(found);
        }));
    }

    void stateAndBarriersKeepTheirPlace() {
        Document document = threeBranches();
        QCOMPARE(must(findOrder(document)).peak, 62 * 1024);
        Document barred = document;
        barred.ops.edit(OpId{2}).barrier = true;
        QCOMPARE(orderOf(reordered(barred)), orderOf(document));

        const TensorId state = document.tensors.append({.name = "state", .size = 4, .role = Role::State});
        for (const int op : {1, 3}) document.ops.edit(static_cast<OpId>(op)).inputs.push_back(state);
        const std::string order = orderOf(reordered(document));
        QVERIFY(order.find("expand_b") < order.find("shrink_a") && order != orderOf(document));
    }

    void noPinsCollide() {
        const auto orderWith = [](std::string_view early, std::string_view late) {
            return orderOf(reordered(documentOf(fmt::format(
                R"("tensors": [{{"name": "a", "size": 10}}, {{"name": "b", "size": 50{}}}, {{"name": "big", "size": 100}},
                {{"name": "c", "size": 1{}}}, {{"name": "d", "size": 1}}],
                "ops": [{{"name": "f", "outputs": ["b"]}}, {{"name": "g", "outputs": ["big"]}},
                {{"name": "h", "inputs": ["b"], "outputs": ["a"]}}, {{"name": "i", "inputs": ["big"], "outputs": ["c"]}},
                {{"name": "j", "inputs": ["a", "c"], "outputs": ["d"]}}])",
                early, late))));
        };
        const std::string best = orderWith("", "");
        QVERIFY(best.find('i') < best.find('f'));
        const std::string_view pin = R"(, "offset": 0)";
        QVERIFY(orderWith(pin, pin).starts_with('f'));
    }

    void recordedOffsetsAreNotKeptForANewOrder() {
        Document document = threeBranches();
        for (const TensorId id : document.tensors.ids()) document.tensors.edit(id).recordedOffset = 0;
        QCOMPARE(must(chosenPlanner(*problemOf(reordered(document))))->id, "auto");
    }

    void overridesAreRefusedByName() {
        Document document = threeBranches();
        document.tensors.edit(TensorId{1}).last = 5;
        VERIFY_CONTAINS(errorOf(findOrder(document)), "'wide_a' has steps of its own");
    }

    void withoutEffortNothingIsClaimed() {
        const Reordering found = must(findOrder(threeBranches(), 0));
        QVERIFY(!found.proved && found.peak <= problemOf(threeBranches())->live.peak);
    }

    void anOpMovesAsFarAsItsDependenciesAllow() {
        Document document = threeBranches();
        const OpMover mover = must(OpMover::of(document, OpId{3}));
        QCOMPARE(mover.range(), (Lifetime{1, 5}));
        const Edit undo = applyEdit(document, mover.moveTo(0));
        QCOMPARE(orderOf(document), "expand_a shrink_a expand_b expand_c shrink_b shrink_c join ");
        applyEdit(document, undo);
        QVERIFY(document == threeBranches());
    }
};

REGISTER_TEST(ReorderTest)
#include "reorder_test.moc"
