// Greedy by breadth (Pisarchyk and Lee, "Efficient Memory Management for Deep Neural Net Inference", 2020): steps are
// visited from the fullest down, and the unplaced tensors of each go in by size, into the tightest gap.
#include "core/base/max_tree.h"
#include "core/plan/planners/planners.h"

namespace stowage {
namespace {

// A piece is placed when the fullest of its sections is visited, so it is enough to sort the pieces by that section.
std::vector<PieceId> breadthOrder(const Problem& /*problem*/, const Packing& packing) {
    std::vector<Bytes> changes(packing.sectionCount + 1);
    for (const Piece& piece : packing.pieces) {
        changes[piece.sections.begin] += piece.size;
        changes[piece.sections.end] -= piece.size;
    }
    // Section numbers are complemented, so that the earliest of equally full sections compares largest.
    std::vector<std::pair<Bytes, std::uint32_t>> breadths;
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
