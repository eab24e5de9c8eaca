#include "core/plan/free_space.h"

#include "core/base/rng.h"
#include "core/plan/greedy.h"
#include "tests/reference/generators.h"
#include "tests/reference/plain_planners.h"
#include "tests/support/fixtures.h"
#include "tests/support/registry.h"

using namespace stowage;
using namespace stowage::test;

namespace {

Packing randomPacking(Rng& rng) {
    Packing packing{.sectionCount = static_cast<std::uint32_t>(1 + rng.below(40))};
    for (std::size_t left = 1 + rng.below(80); left > 0; --left) {
        const auto begin = static_cast<std::uint32_t>(rng.below(packing.sectionCount));
        const auto length = static_cast<std::uint32_t>(1 + rng.below(rng.oneIn(3) ? packing.sectionCount : 3));
        packing.pieces.append({.size = 1 + rng.fractionOf(12),
                               .alignment = rng.oneIn(4) ? 1 + rng.fractionOf(5) : 1,
                               .pin = rng.oneIn(5) ? std::optional(rng.fractionOf(100)) : std::nullopt,
                               .sections = {begin, std::min(begin + length, packing.sectionCount)}});
    }
    return packing;
}

Bytes offsetByWalking(const Piece& piece, Fit fit, std::span<const FreeSpace::Obstacle> placed) {
    std::vector<Range> taken;
    for (const FreeSpace::Obstacle& other : placed) {
        if (other.sections.overlaps(piece.sections)) mergeInto(taken, other.bytes);
    }
    GapWalk gaps;
    gaps.avoid(taken);
    return chooseOffset(gaps, piece, fit);
}

// The pins may collide, and the other pieces come in no order of size.
bool agreesWithWalking(const Packing& packing, Fit fit) {
    std::vector<FreeSpace::Obstacle> placed;
    for (const Piece& piece : packing.pieces) {
        if (piece.pin) placed.push_back({{*piece.pin, *piece.pin + piece.size}, piece.sections});
    }
    FreeSpace space(packing, fit, placed);
    for (const Piece& piece : packing.pieces) {
        if (piece.pin) continue;
        const Bytes offset = space.place(piece);
        if (offset != offsetByWalking(piece, fit, placed)) return false;
        placed.push_back({{offset, offset + piece.size}, piece.sections});
    }
    return true;
}

// Returns the work that a greedy planner counts.
std::int64_t greedyWorkFor(const Document& document, std::string_view planner) {
    const auto problem = problemOf(document);
    std::int64_t counted = 0;
    packGreedily(*problem, packingsByPool(*problem).front(), *must(findPlanner(planner))->greedy, {},
                 [&](std::int64_t work) {
                     counted = work;
                     return false;
                 });
    return counted;
}

}  // namespace

class FreeSpaceTest : public QObject {
    Q_OBJECT

private slots:
    void choosesTheOffsetsOfAWalk() {
        QVERIFY(holdsForRandomSeeds(300, [](std::mt19937_64& random) {
            Rng rng(random());
            const Packing packing = randomPacking(rng);
            return std::ranges::all_of(std::array{Fit::Lowest, Fit::Tightest, Fit::TightestBetween},
                                       [&](Fit fit) { return agreesWithWalking(packing, fit); });
        }));
    }

    // The packer turns to FreeSpace for the nested lifetimes, and turns back again for the crossing ones.
    void changingTheIndexKeepsTheOffsets() {
        constexpr Step count = 5000;
        Rng rng(1);
        Document crossing = trainingProblem(count);
        for (const TensorId id : crossing.tensors.ids()) {
            Tensor& tensor = crossing.tensors.edit(id);
            tensor.size = 64 * (1 + rng.fractionOf(1000));
            tensor.first = rng.fractionOf(count);
            tensor.last = *tensor.first + rng.fractionOf(count / 2);
        }
        for (const Document& document : {trainingProblem(count), crossing})
            QVERIFY(offsetsOf(solved(document, "xnnpack")) == planPlainly(*problemOf(document), "xnnpack"));
    }

    void trainingTakesAboutLinearWork() {
        for (const std::string_view planner : {"tflm", "xnnpack"}) {
            const std::int64_t small = greedyWorkFor(trainingProblem(10'000), planner);
            QVERIFY(greedyWorkFor(trainingProblem(40'000), planner) < 6 * small);
        }
    }
};

REGISTER_TEST(FreeSpaceTest)
#include "free_space_test.moc"
