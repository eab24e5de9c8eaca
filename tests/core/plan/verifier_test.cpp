#include "tests/support/fixtures.h"
#include "tests/support/registry.h"

#include <set>

using namespace stowage;
using namespace stowage::test;

namespace {

std::set<ItemId> overlappingByBruteForce(const Problem& problem, const Plan& plan) {
    std::set<ItemId> found;
    for (const BlockId a : problem.blocks.ids()) {
        for (const BlockId b : problem.blocks.ids()) {
            const Block& one = problem.blocks[a];
            const Block& other = problem.blocks[b];
            const Bytes low = std::max(plan.placements[a].offset, plan.placements[b].offset);
            const Bytes high = std::min(plan.placements[a].offset + one.size, plan.placements[b].offset + other.size);
            if (a != b && one.pool == other.pool && one.life.overlaps(other.life) && low < high)
                found.insert(one.owner);
        }
    }
    return found;
}

Document pair() {
    return documentOf(R"("alignment": 2, "tensors": [{"name": "a", "size": 3, "first": 0, "last": 0, "alignment": 8},
        {"name": "b", "size": 2, "first": 1, "last": 1, "pool": "gpu", "offset": 2}])");
}

}  // namespace

class VerifierTest : public QObject {
    Q_OBJECT

private slots:
    void namesExactlyTheTensorsThatOverlap() {
        QVERIFY(holdsForRandomSeeds(500, [](auto& random) {
            const Solution solution = solved(randomDocument(random), "openvino");
            Plan plan = solution.plan();
            for (Placement& placement : plan.placements) {
                if (random() % 6 == 0) placement.offset = static_cast<Bytes>(random() % 100);
            }
            std::set<ItemId> named;
            for (const Fault& fault : verify(solution.problem(), plan)) {
                if (fault.other) named.insert({fault.item, *fault.other});
            }
            return named == overlappingByBruteForce(solution.problem(), plan);
        }));
    }

    void findsEachKindOfFault() {
        const Solution solution = solved(pair(), "openvino");
        const auto faultAfter = [&](const std::function<void(Plan&)>& spoil) {
            Plan plan = solution.plan();
            spoil(plan);
            return describe(verify(solution.problem(), plan).at(0), solution.problem(), plan);
        };
        VERIFY_CONTAINS(faultAfter([](Plan& plan) { plan.placements.front().offset = 4; }), "not aligned to 8");
        VERIFY_CONTAINS(faultAfter([](Plan& plan) { plan.placements.back().offset = 0; }), "not where it is pinned");
        VERIFY_CONTAINS(faultAfter([](Plan& plan) { plan.arenas.front().size = 3; }), "outside its arena");
        VERIFY_CONTAINS(faultAfter([](Plan& plan) { plan.placements.front().arena = ArenaId{1}; }), "another pool");
    }

    void aPlannersMistakeIsNeverASolution() {
        const Solution solution = solved(pair(), "openvino");
        Plan plan = solution.plan();
        plan.placements.front().offset = 1;
        VERIFY_CONTAINS(errorOf(Solution::verified(problemOf(pair()), solution.planner(), plan)), "invalid plan");
    }
};

REGISTER_TEST(VerifierTest)
#include "verifier_test.moc"
