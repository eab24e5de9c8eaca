#pragma once

#include "core/plan/plan.h"

namespace stowage {

// How the ccv planner let memory flow from block to block at the top level.
struct FlowRecord {
    // The placing of one block, with all that is folded into it or planned inside it.
    struct Turn {
        std::string name;
        Placement placement;
        Bytes size = 0;
        std::size_t rivals = 0;      // Unplaced blocks that it could be live with.
        std::size_t passedOver = 0;  // Other blocks of its size that were tried in vain.
        bool opensBuffer = false;
        std::optional<std::size_t> from;  // The turns of the blocks that have its bytes before and after it.
        std::optional<std::size_t> to;
    };

    std::vector<Turn> turns;
    IdVector<BlockId, std::size_t> turnOf;                        // Past the last turn for an empty block.
    std::vector<std::pair<std::string, std::string>> reuseEdges;  // The second inherits bytes from the first.
    std::vector<std::pair<std::string, std::size_t>> unrollCounts;
};

// In a plain sentence or two.
std::string describeTurn(const FlowRecord& flow, std::size_t turn);

}  // namespace stowage
