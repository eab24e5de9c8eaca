// Greedy by breadth (Pisarchyk and Lee, "Efficient Memory Management for Deep Neural Net Inference", 2020): steps are
// visited from the fullest down, and the unplaced tensors of each go in by size, into the tightest gap.
#include "core/base/max_tree.h"
#include "core/plan/planners/planners.h"

namespace stowage {
namespace {

// A piece has its turn at the fullest section that it crosses, so no list of pieces by step is needed.
std::vector<PieceId> breadthOrder(const Problem& /*problem*/, const Packing& packing) {
    std::vector<Bytes> changes(packing.sectionCount + 1);
    for (const Piece& piece : packing.pieces) {
        changes[piece.sections.begin] += piece.size;
        changes[piece.sections.end] -= piece.size;
    }
    std::vector<std::pair<Bytes, std::uint32_t>> breadths;  // Of equally full sections, the earliest compares largest.
    Bytes load = 0;
    for (std::uint32_t section = 0; section < packing.sectionCount; ++section) {
        load += changes[section];
        breadths.emplace_back(load, ~section);
    }
    const MaxTree fullest(breadths);
    return orderedBy(packing, [&](const Piece& piece) {
        const auto [breadth, earliness] = fullest.largest(piece.sections.begin, piece.sections.end);
        return std::tuple(-breadth, ~earliness, -piece.size);
    });
}

}  // namespace

const GreedyRule breadthRule{.order = breadthOrder, .fit = Fit::Tightest};

}  // namespace stowage
