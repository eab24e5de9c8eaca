#include "core/explain/sweep_description.h"
#include "tests/support/fixtures.h"
#include "tests/support/registry.h"
#include "tests/support/sized_model.h"

using namespace stowage;
using namespace stowage::test;

namespace {

// The arena is seq × (100 + seq).
Document modelWithin(Bytes capacity, const char* seq = "8") {
    Document document = bound(sizedModel(), {{"batch", "1"}, {"seq", seq}, {"total", "seq"}, {"idle", "1"}});
    document.options.capacity[allPools] = capacity;
    return document;
}

DimensionSweep swept(const Document& document, const char* dimension = "seq") {
    return must(sweepDimension(document, {.dimension = dimension}, briefly()));
}

}  // namespace

class DimensionSweepTest : public QObject {
    Q_OBJECT

private slots:
    void pointsSpanTheRangeAndExpressionsFollow() {
        const auto sweep = must(sweepDimension(modelWithin(5000), {"seq", SweepRange{10, 50}, 3}, briefly()));
        QCOMPARE(sweep.points.size(), 3U);
        QCOMPARE(sweep.points[1].value, 30);
        QCOMPARE(sweep.points[1].arena, 3900);
        QVERIFY(sweep.points[1].fits() && sweep.points[2].exceeds());
    }

    void theLimitIsExactFromAnyStart() {
        for (const char* start : {"0", "1", "37", "900", "5000"}) {
            for (const Bytes largest : {1, 2, 37, 64, 999}) {
                Document document = modelWithin(largest * (100 + largest) + 50, start);
                document.options.reserve[allPools] = 50;
                const DimensionSweep sweep = swept(document);
                QCOMPARE(sweep.limit->fitting->value, largest);
                QCOMPARE(sweep.limit->beyond->value, largest + 1);
                QVERIFY(sweep.limit->beyond->cannotFit);
                QVERIFY(sweep.points.back().value > largest);
                QCOMPARE(verdictOf(sweep), Verdict::Fits);
            }
        }
    }

    void noneFitsOrAllDo() {
        QCOMPARE(describeLargest(swept(modelWithin(100))), "none");
        QCOMPARE(verdictOf(swept(modelWithin(100))), Verdict::Exceeds);
        QCOMPARE(describeLargest(swept(modelWithin(1000), "idle")), "any");
    }

    void whatCannotBePlannedDoesNotFit() {
        const DimensionSweep incomplete = swept(modelWithin(maxBytes / 2));
        QCOMPARE(describeLargest(incomplete), "seq = 1,000");
        VERIFY_CONTAINS(explainLargest(incomplete), "too few positions");
        QCOMPARE(incomplete.points.back().state, SweepPoint::State::Incomplete);
        QCOMPARE(explainLargest(swept(modelWithin(maxBytes / 2), "total")),
                 "for the tensors; at 1,000,001, a size overflows");
    }

    void unboundDimensionsLeaveItUnjudged() {
        Document document = sizedModel();
        document.options.capacity[allPools] = 5000;
        QCOMPARE(verdictOf(swept(document)), Verdict::Unknown);
        VERIFY_CONTAINS(describeOtherDimensions(swept(document)), "batch = 1 (unbound)");
    }

    void refusals() {
        Document document = modelWithin(5000);
        VERIFY_CONTAINS(errorOf(sweepDimension(document, {.dimension = "sq"})), "only 'batch', 'seq'");
        const std::stop_source stop;
        stop.request_stop();
        QVERIFY(sweepDimension(document, {.dimension = "seq"}, {.stop = stop.get_token()}).error().cancelled);
        document.sizeInference.reset();
        VERIFY_CONTAINS(errorOf(sweepDimension(document, {.dimension = "seq"})), "open the model itself");
        for (const char* range : {"", "5", "5:5", "-1:4", "1:x", "1:1e15"}) QVERIFY(!parseSweepRange(range));
    }
};

REGISTER_TEST(DimensionSweepTest)
#include "dimension_sweep_test.moc"
