#include "core/explain/advice.h"
#include "core/order/reorder.h"
#include "core/pipeline/pipeline.h"
#include "core/verify/caveats.h"
#include "core/verify/verdict.h"
#include "tests/support/fixtures.h"
#include "tests/support/random_graph.h"
#include "tests/support/registry.h"

#include <set>

using namespace stowage;
using namespace stowage::test;

namespace {

Document withCapacity(Document document, Bytes capacity) {
    document.options.capacity[allPools] = capacity;
    return document;
}

// Two blocks of 100 B whose addresses lie 1,000 B apart. The allocator reserves 400 B, 150 B of it for older blocks.
Document recordedRun() {
    Document run = documentIn("name,size,first,last\na,100,1,2\nb,100,2,3\n");
    for (const TensorId id : run.tensors.ids()) run.tensors.edit(id).recordedOffset = 1000 * indexOf(id);
    TracedDevice device{.pool = defaultPoolName, .unseen = 150};
    device.reserved.continueWith(0, 400);
    device.reserved.continueWith(4, 0);
    run.trace = Trace{.devices = {device}};
    return run;
}

// The ops of a graph without loops, in every order that lowering accepts.
Bytes leastSumOfPoolPeaks(Document document) {
    std::vector<Op> ops;
    ops.reserve(document.ops.size());
    for (const Op& op : document.ops) ops.push_back(op);
    std::ranges::sort(ops, {}, &Op::name);
    Bytes least = maxBytes;
    do {
        for (const OpId id : document.ops.ids()) document.ops.edit(id) = ops[indexOf(id)];
        if (const auto problem = buildProblem(document)) least = std::min(least, lowerBoundOf(*problem));
    } while (std::ranges::next_permutation(ops, {}, &Op::name).found);
    return least;
}

Document graphInThreePools(std::mt19937_64& random) {
    constexpr std::size_t opCount = 5;
    Document document{.options = {.reuse = ReuseLevel::None}, .pools = {"cpu", "gpu", "npu"}};
    document.tensors.append({.name = "x", .size = 8, .role = Role::Input});
    for (std::size_t index = 0; index < opCount; ++index) {
        const auto earlier = [&] { return static_cast<TensorId>(random() % document.tensors.size()); };
        Op op{.name = fmt::format("op{}", index), .inputs = {earlier(), earlier()}};
        op.outputs = {document.tensors.append({.name = fmt::format("t{}", index),
                                               .size = static_cast<Bytes>(1 + random() % 100),
                                               .pool = static_cast<PoolId>(random() % 3)})};
        document.ops.append(std::move(op));
    }
    return document;
}

}  // namespace

class ClaimsTest : public QObject {
    Q_OBJECT

private slots:
    void noPlannerBeatsAPlanCalledOptimalOrRefutesAProof() {
        QVERIFY(holdsForRandomSeeds(300, [](std::mt19937_64& random) {
            const Document graph = randomGraph(random, static_cast<int>(random() % 2));
            const auto problem = buildProblem(graph);
            if (!problem) return true;
            const auto flow = solve(problemOf(graph), *must(findPlanner("ccv")), briefly());
            const Solution searched = solved(graph, "auto");
            if (!flow || flow->total() == searched.total()) return true;
            const Solution& larger = flow->total() > searched.total() ? *flow : searched;
            const Document tight = withCapacity(graph, std::min(flow->total(), searched.total()));
            return !isOptimal(larger) && !provedNotToFit(solved(tight, larger.planner().id));
        }));
    }

    void aSmallerPlanByOtherRulesIsNamed() {
        Document graph = documentIn("name,size,first,last\nx,64,0,0\nspare,64,0,0\n");
        for (const TensorId id : graph.tensors.ids()) graph.tensors.edit(id).first = graph.tensors.edit(id).last = {};
        graph.ops.append({.name = "f", .outputs = {TensorId{0}}});
        const Solution solution = solved(withCapacity(graph, 64), "auto");
        QCOMPARE(describeWaste(solution), "none, but ccv takes 64 B");
        QCOMPARE(describeVerdict(solution), "64 B over · ccv takes 64 B");

        Document overlapping = documentIn("name,size,first,last\na,64,0,1\nb,64,1,2\n");
        for (const TensorId id : overlapping.tensors.ids())
            overlapping.tensors.edit(id).recordedOffset = 32 * indexOf(id);
        QCOMPARE(describeWaste(solved(overlapping, "auto")), "none, but the file's own plan takes 96 B with overlaps");
    }

    void ccvIsAskedWhereItCanOverwriteASlice() {
        Document graph;
        const TensorId big = graph.tensors.append({.name = "big", .size = 200});
        const TensorId slice =
            graph.tensors.append({.name = "s", .size = 100, .details = TensorDetails{.viewOf = big}});
        const TensorId other = graph.tensors.append({.name = "y", .size = 100});
        const TensorId sum = graph.tensors.append({.name = "r", .size = 100});
        graph.ops.append({.name = "make", .outputs = {big, other}});
        graph.ops.append({.name = "add", .inputs = {slice, other}, .outputs = {sum}, .inPlace = InPlace::Allowed});
        graph.ops.append({.name = "use", .inputs = {sum, other}});
        QCOMPARE(describeWaste(solved(graph, "auto")), "none, but ccv takes 300 B");
    }

    void aFilesOwnPlanCanRefuteAProofForOnePool() {
        Document list = documentIn("name,size,first,last,pool\na,100,0,0,A\nb,100,0,0,A\nc,100,0,0,B\n");
        for (const TensorId id : list.tensors.ids()) list.tensors.edit(id).recordedOffset = indexOf(id) == 2 ? 200 : 0;
        list.options.capacity["A"] = 150;
        QVERIFY(!provedNotToFit(solved(list, "auto")));
    }

    void aDeviceThatHoldsOnlyCacheCounts() {
        Document run = recordedRun();
        Trace trace = *run.trace;
        trace.devices.push_back({.pool = "cuda:1", .reserved = trace.devices[0].reserved});
        run.trace = trace;
        run.pools.append("cuda:1");
        run.options.capacity["cuda:1"] = 300;
        QCOMPARE(describeVerdict(solved(run, "recorded")), "the recorded run is 100 B over in cuda:1");
    }

    void anIncompletePlanProvesNothing() {
        Document list = documentIn("name,size,first,last\na,64,0,1\nb,64,1,2\n");
        QCOMPARE(describeVerdict(solved(withCapacity(list, 32), "auto")), "cannot fit, proved · 96 B over");
        list.tensors.edit(TensorId{1}).size.reset();
        QVERIFY(!isOptimal(solved(list, "auto")));
        QCOMPARE(describeVerdict(solved(withCapacity(list, 32), "auto")), "32 B over, and incomplete");
        QVERIFY(verdictOf(solved(withCapacity(list, 64), "auto")) == Verdict::Unknown);
    }

    void fitsSaysWhatWasCounted() {
        Document model = withCapacity(sampleDocument("tflite/classifier.tflite"), 55'296 + 1024);
        QCOMPARE(describeVerdict(solved(model, "auto")), "the activations alone fit · 1 KiB spare");
        model.options.reserve[allPools] = 1000;
        QCOMPARE(describeVerdict(solved(model, "auto")), "the activations and the reserve fit · 24 B spare");
        const Document list = withCapacity(documentIn("name,size,first,last\na,64,0,1\n"), 64);
        QCOMPARE(describeVerdict(solved(list, "auto")), "the tensors fit · 0 B spare");
    }

    void aRecordedRunIsJudgedByTheMemoryThatItHeld() {
        const Solution held = solved(withCapacity(recordedRun(), 400), "recorded");
        QVERIFY(held.total() == 1100 && footprintOf(held) == 250);
        QCOMPARE(describeVerdict(held), "the recorded run fits · 0 B spare");
        QCOMPARE(describeVerdict(solved(withCapacity(recordedRun(), 399), "recorded")), "the recorded run is 1 B over");
        QCOMPARE(describeVerdict(solved(withCapacity(recordedRun(), 350), "auto")), "a static plan fits · 0 B spare");
        QVERIFY(provedNotToFit(solved(withCapacity(recordedRun(), 349), "auto")));
        QCOMPARE(must(adviceFor(recordedRun(), held, briefly())).suggestions.at(0).saving, 50);

        Trace failed = *recordedRun().trace;
        failed.devices[0].failures.push_back({.step = 3, .size = 500});
        Document run = withCapacity(recordedRun(), 400);
        run.trace = failed;
        QVERIFY(verdictOf(solved(run, "recorded")) == Verdict::Unknown);
    }

    void adviceIsWorthReadingAndSaysHowSureItIs() {
        for (const QString& name : {u"unet.json"_s, u"order.json"_s, u"tflite/classifier.tflite"_s}) {
            const Document document = sampleDocument(name.toStdString());
            const Advice advice = must(adviceFor(document, solved(document, "no-reuse"), briefly()));
            QVERIFY(!advice.suggestions.empty());
            std::set<std::string> titles;
            for (const auto* list : {&advice.suggestions, &advice.whatIfs, &advice.ruledOut}) {
                for (const Suggestion& each : *list) {
                    QVERIFY2(titles.insert(each.title).second, each.title.c_str());
                    if (list == &advice.ruledOut) continue;
                    QVERIFY(100 * each.saving >= each.total + each.saving && !each.options.io);
                    VERIFY_CONTAINS(describe(each), list == &advice.whatIfs ? "An estimate: " : "Exact");
                }
            }
        }
        QVERIFY(isWorthwhile(1, 100) && !isWorthwhile(1, 101) && !isWorthwhile(0, 0));
    }

    void aTensorOffItsElementSizeDrawsAWarning() {
        Document list = documentIn("name,size,first,last\nmask,3,0,0\nscores,8,0,0\n");
        list.tensors.edit(TensorId{1}).details.set(&TensorDetails::dtype, "float32");
        VERIFY_CONTAINS(describeMisaligned(solved(list, "no-reuse")), "'scores' does; raise the alignment");
        list.options.alignment = 4;
        QCOMPARE(describeMisaligned(solved(list, "no-reuse")), "");
    }

    void reorderingMinimisesTheSumOfThePoolsPeaks() {
        QVERIFY(holdsForRandomSeeds(40, [](std::mt19937_64& random) {
            Document document = graphInThreePools(random);
            const Reordering found = must(findOrder(document));
            const Bytes least = leastSumOfPoolPeaks(document);
            applyEdit(document, found.edit);
            return found.proved && found.peak == least && lowerBoundOf(*problemOf(document)) == least;
        }));
    }

    void reorderingPushesNoPoolBeyondItsOwnCapacity() {
        QVERIFY(holdsForRandomSeeds(60, [](std::mt19937_64& random) {
            Document document = graphInThreePools(random);
            document.options.capacity[defaultPoolName] = problemOf(document)->pools.front().lowerBound;
            applyEdit(document, must(findOrder(document)).edit);
            return problemOf(document)->pools.front().lowerBound <= document.options.capacity[defaultPoolName];
        }));
    }

    void ccvPlacesAViewThatNoOpNames() {
        Document graph;
        const TensorId base = graph.tensors.append({.name = "y", .size = 64, .role = Role::Output});
        graph.tensors.append({.name = "half", .size = 32, .details = TensorDetails{.viewOf = base, .viewOffset = 32}});
        graph.ops.append({.name = "f", .outputs = {base}});
        QCOMPARE(offsetsOf(solved(graph, "ccv")), (std::vector<Bytes>{0, 32}));
    }
};

REGISTER_TEST(ClaimsTest)
#include "claims_test.moc"
