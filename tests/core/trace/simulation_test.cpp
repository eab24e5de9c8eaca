#include "core/trace/simulation.h"

#include "core/explain/advice.h"
#include "core/trace/recorded_workload.h"
#include "core/trace/simulation_description.h"
#include "tests/reference/scripted_snapshot.h"
#include "tests/support/fixtures.h"
#include "tests/support/registry.h"

using namespace stowage;
using namespace stowage::test;

namespace {

Simulation simulated(const ScriptedSnapshot& snapshot) {
    return must(
        simulate(*problemOf(documentIn(snapshot.pickled())), std::array{std::string("expandable_segments:True")}));
}

// Two equal segments, of which the later lies lower, so that only the recorded addresses break the tie as PyTorch did.
ScriptedSnapshot twoEqualSegments() {
    const std::uint64_t high = 0x9000'0000;
    const std::uint64_t low = 0x1000'0000;
    const std::uint64_t size = 12 * mebibyte;
    return {.events = {{"segment_alloc", high, size},
                       {"alloc", high, size},
                       {"segment_alloc", low, size},
                       {"alloc", low, size},
                       {"free_completed", high, size},
                       {"free_completed", low, size},
                       {"alloc", low, 2 * mebibyte},
                       {"alloc", low + 2 * mebibyte, 3 * mebibyte}}};
}

Workload randomWorkload(std::mt19937_64& random) {
    Document document;
    for (int index = 0; index < 30; ++index) {
        const auto first = static_cast<Step>(random() % 30);
        document.tensors.append({.name = std::to_string(index),
                                 .size = 1 + random() % (30 * mebibyte),
                                 .first = first,
                                 .last = first + random() % 6});
    }
    return workloadOf(*problemOf(std::move(document)), defaultPool);
}

bool agreesWithTryingEveryCapacity(std::mt19937_64& random) {
    Workload workload = randomWorkload(random);
    // With a recording, the addresses of an expandable segment do not depend on the capacity.
    CachingAllocator::Setup setup{
        .rules =
            must(CachingRules::parse(std::array{"", "expandable_segments:True", "max_split_size_mb:21"}[random() % 3])),
        .recorded = std::make_shared<const RecordedHeap>(RecordedHeap{.owners = {SegmentOwner()}})};
    const CapacityNeeds needs = findCapacityNeeds(workload, setup, 1'000'000);
    ByteRange expected{needs.peakReserved, needs.peakReserved};
    bool hasFailed = false;
    for (Bytes capacity = needs.peakReserved; capacity > 0; capacity -= CachingRules::smallSegment) {
        setup.capacity = capacity;
        const bool passes = getsThrough(workload, setup);
        hasFailed = hasFailed || !passes;
        if (passes) expected = {capacity, hasFailed ? expected.high : capacity};
    }
    return !needs.isSampled && needs.leastCapacity == expected;
}

}  // namespace

class SimulationTest : public QObject {
    Q_OBJECT

private slots:
    void theSearchFindsWhatTryingEveryCapacityFinds() {
        QVERIFY(holdsForRandomSeeds(20, agreesWithTryingEveryCapacity));
    }

    void aCompleteRecordingIsReproducedExactly() {
        const Simulation simulation = simulated(twoEqualSegments());
        QCOMPARE(std::tuple(simulation.allocations, simulation.reproduced, simulation.estimateBecause),
                 std::tuple(4U, 4U, ""));
        QVERIFY((simulation.asRecorded().peakReserved == ByteRange{24 << 20, 24 << 20}));
    }

    void aLateStartGoesOnFromTheRecordedStateAndIsAnEstimate() {
        ScriptedSnapshot snapshot = twoEqualSegments();
        snapshot.forgotten = 7;
        const Simulation simulation = simulated(snapshot);
        QCOMPARE(std::tuple(simulation.allocations, simulation.reproduced), std::tuple(1U, 1U));
        QCOMPARE(simulation.estimateBecause, "24 MiB was reserved before the recording began");
        QCOMPARE(simulation.asRecorded().leastCapacity.high, 12 << 20);
    }

    void addressesThatPyTorchWouldNotChooseMakeAnEstimate() {
        ScriptedSnapshot snapshot = twoEqualSegments();
        snapshot.events.back().address += mebibyte;
        VERIFY_CONTAINS(describeBasis(simulated(snapshot)), "An estimate: the replay does not reproduce every address");
    }

    void aPrivatePoolServesNoOtherRequest() {
        ScriptedSnapshot snapshot = twoEqualSegments();
        for (ScriptedEvent& event : snapshot.events) event.privatePool = event.address < 0x9000'0000 ? 1 : 0;
        snapshot.events.resize(6);
        snapshot.events.push_back({"alloc", 0x9000'0000, 2 * mebibyte});
        QCOMPARE(simulated(snapshot).reproduced, 3U);
    }

    void namesTheSettingThatGetsPastTheFailure() {
        const Solution solution = solved(sampleTrace("fragmented.pickle"), "recorded");
        const Simulation simulation =
            must(adviceFor(solution.problem().document, solution, briefly())).allocator.value();
        QCOMPARE(simulation.capacity, 140 << 20);
        QVERIFY(simulation.asRecorded().outcome == RunOutcome::Fails);
        QCOMPARE(exportLineOf(*recommendedRun(simulation)), "export PYTORCH_CUDA_ALLOC_CONF=max_split_size_mb:32");
        VERIFY_CONTAINS(describeVerdict(simulation), "gets past the failure on the 140 MiB that the allocator had");
    }

    void saysPlainlyWhenNoSettingWouldHelp() {
        const Simulation simulation = must(simulate(*problemOf(sampleTrace("out_of_memory.pickle"))));
        QVERIFY(!recommendedRun(simulation));
        VERIFY_CONTAINS(describeVerdict(simulation),
                        "No setting would help: the live blocks and the failed request take 520 MiB");
    }

    void refusesSettingsThatPyTorchRefuses() {
        VERIFY_CONTAINS(errorOf(CachingRules::parse("expandable_segments:true")), "only True or False");
        VERIFY_CONTAINS(errorOf(CachingRules::parse("max_split_size_mb:8")), "from 20 up");
        VERIFY_CONTAINS(errorOf(CachingRules::parse("roundup_power2_divisions:3")), "not a power of two");
        VERIFY_CONTAINS(errorOf(CachingRules::parse("backend:cudaMallocAsync")), "only the native allocator");
        const CachingRules rules =
            must(CachingRules::parse(" roundup_power2_divisions:[4:2,>:8], max_split_size_mb : 64"));
        QVERIFY(must(CachingRules::parse(rules.conf())) == rules);
    }
};

REGISTER_TEST(SimulationTest)
#include "simulation_test.moc"
