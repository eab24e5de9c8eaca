#pragma once

#include "core/plan/plan.h"

namespace stowage {

// How the ccv planner let memory flow from block to block at the top level.
struct FlowRecord {
    // How one block was placed, with everything that is folded into it or planned inside it.
    struct Turn {
        std::string name;
        Placement placement;
        Bytes size = 0;
        std::size_t degree = 0;      // How many unplaced blocks it could be live with.
        std::size_t passedOver = 0;  // How many other blocks of its size were tried in vain.
        bool opensBuffer = false;
        std::optional<std::size_t> from;  // The turns of the blocks that have its bytes before and after it.
        std::optional<std::size_t> to;
    };

    std::vector<Turn> turns;
    IdVector<BlockId, std::size_t> turnOf;                        // An empty block's is turns.size().
    std::vector<std::pair<std::string, std::string>> reuseEdges;  // The second block reuses the first's bytes.
    std::vector<std::pair<std::string, std::size_t>> unrollCounts;
};

// Explains a turn in a sentence or two.
std::string describeTurn(const FlowRecord& flow, std::size_t turn);

}  // namespace stowage
