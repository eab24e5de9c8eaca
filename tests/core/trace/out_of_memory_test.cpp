#include "core/explain/explanation.h"
#include "tests/reference/scripted_snapshot.h"
#include "tests/support/fixtures.h"
#include "tests/support/registry.h"

using namespace stowage;
using namespace stowage::test;

namespace {

using Cause = Diagnosis::Cause;

Diagnosis diagnosisOf(const Document& document) {
    const auto problem = problemOf(document);
    return diagnoseFailure(*problem, failuresOf(*problem).at(0));
}

// The verdict must also be the same after the trace is saved and opened again.
Diagnosis diagnosisOf(const std::string& bytes) {
    const Document document = documentIn(bytes);
    Diagnosis diagnosis = diagnosisOf(document);
    if (diagnosisOf(documentIn(savedText(document))).reason != diagnosis.reason)
        throw std::runtime_error("saving changed this verdict: " + diagnosis.reason);
    return diagnosis;
}

Diagnosis diagnosisOfFile(const QString& path) {
    return diagnosisOf(contentOf(sourcePath(path)));
}

// A request of 32 MiB fails on a full device, while 200 MiB of a segment are free.
ScriptedSnapshot failureBesideAHole(std::uint64_t privatePool) {
    return {.events = {{.action = "segment_alloc", .size = 220 * mebibyte, .privatePool = privatePool},
                       {.action = "alloc", .size = 20 * mebibyte, .privatePool = privatePool},
                       {.action = "oom", .size = 32 * mebibyte}}};
}

}  // namespace

class OutOfMemoryTest : public QObject {
    Q_OBJECT

private slots:
    void failuresAreBlamedOnDemandOrFragmentation() {
        const Solution demand = must(solve(sampleTrace("out_of_memory.pickle")));
        const Explanation lacking = explain(demand, failuresOf(demand.problem()).at(0).request->step);
        VERIFY_CONTAINS(lacking.diagnosis->reason, "Demand: train.py:10 backward asked for 400 MiB");
        QCOMPARE(lacking.allocator->reserved, 120 * mebibyte);

        const Solution split = must(solve(sampleTrace("fragmented.pickle")));
        const Explanation holes = explain(split, failuresOf(split.problem()).at(0).request->step);
        QCOMPARE(holes.diagnosis->cause, Diagnosis::Cause::Fragmentation);
        QCOMPARE(holes.allocator->free + holes.liveBytes(), holes.allocator->reserved);
        QVERIFY(holes.allocator->largestFree < holes.allocator->free);
        const ItemId worst = split.problem().blocks[holes.allocator->splitters.at(0)].owner;
        QCOMPARE(groupOf(split.problem(), worst, GroupBy::Source), "train.py:52 log_loss");
    }

    void aHoleServesOnlyItsOwnStreamAndPool() {
        const Diagnosis stream = diagnosisOfFile(u"tests/data/pytorch/oom_prefetch.pickle"_s);
        QCOMPARE(stream.cause, Cause::Fragmentation);
        VERIFY_CONTAINS(stream.reason, "of 60 MiB, belongs to stream");

        const Diagnosis small = diagnosisOfFile(u"tests/data/pytorch/oom_little.pickle"_s);
        QCOMPARE(small.cause, Cause::Fragmentation);
        VERIFY_CONTAINS(small.reason, "is in the large pool");
        VERIFY_CONTAINS(small.reason, "a new segment of 2 MiB");

        const ScriptedSnapshot graph = failureBesideAHole(7);
        QCOMPARE(diagnosisOf(graph.pickled()).cause, Cause::Fragmentation);
        VERIFY_CONTAINS(diagnosisOf(graph.pickled()).reason, "private pool of a CUDA graph");
    }

    void theDeviceMustHaveRoomForAWholeSegment() {
        const Diagnosis middling = diagnosisOfFile(u"tests/data/pytorch/oom_middling.pickle"_s);
        QCOMPARE(middling.cause, Cause::Demand);
        VERIFY_CONTAINS(middling.reason, "a new segment of 20 MiB. Even without holes, 8 MiB is lacking");

        ScriptedSnapshot run;
        run.allocate(40 * mebibyte, 1);
        run.events.push_back({"oom", 30 * mebibyte, 25 * mebibyte});
        QCOMPARE(diagnosisOf(run.pickled()).cause, Cause::Other);
        VERIFY_CONTAINS(diagnosisOf(run.pickled()).reason, "from reserving 26 MiB");
        run.settings["expandable_segments"] = 1;
        VERIFY_CONTAINS(diagnosisOf(run.pickled()).reason, "whole pages, here by up to 40 MiB");
    }

    void anOversizeBlockIsNotSplit() {
        ScriptedSnapshot run = failureBesideAHole(0);
        VERIFY_CONTAINS(diagnosisOf(run.pickled()).reason, "Unknown cause");
        run.settings["max_split_size"] = 128 * mebibyte;
        VERIFY_CONTAINS(diagnosisOf(run.pickled()).reason, "max_split_size_mb is 128");
    }

    void aRestThatWasNotSplitOffIsNotFree() {
        // The block of 7.5 MiB takes all of a hole of 8 MiB, so the hole above it has only 10 MiB.
        constexpr Bytes half = mebibyte / 2;
        const ScriptedSnapshot run{{{"segment_alloc", 0, 18 * mebibyte},
                                    {"alloc", 0, 8 * mebibyte},
                                    {"alloc", 8 * mebibyte, 10 * mebibyte},
                                    {"free_completed", 0, 8 * mebibyte},
                                    {"alloc", 0, 7 * mebibyte + half},
                                    {"free_completed", 8 * mebibyte, 10 * mebibyte},
                                    {"oom", 4 * mebibyte, 10 * mebibyte + half}}};
        VERIFY_CONTAINS(diagnosisOf(run.pickled()).reason, "no free block above 10 MiB");
    }

    void aFailureCountsWhenNoBlockIsLive() {
        const ScriptedSnapshot run{{{"oom", 30 * mebibyte, 80 * mebibyte}}};
        VERIFY_CONTAINS(diagnosisOf(run.pickled()).reason, "50 MiB is lacking");
    }

    void withoutTheSegmentsThereIsNoVerdict() {
        ScriptedSnapshot run{.skipped = {"segment_free"}};
        run.free(run.allocate(40 * mebibyte, 1));
        run.events.push_back({"oom", 0, 25 * mebibyte});
        VERIFY_CONTAINS(diagnosisOf(run.pickled()).reason, "Unknown cause");
    }
};

REGISTER_TEST(OutOfMemoryTest)
#include "out_of_memory_test.moc"
