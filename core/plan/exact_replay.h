#pragma once

#include "core/plan/plan.h"

namespace stowage {

// One step of a replay of the exact search.
struct ExactStep {
    std::vector<std::pair<BlockId, Bytes>> placed;  // The blocks that lie in the arena, each with its offset.
    std::optional<BlockId> moved;                   // The block that has just been placed or taken back.
    std::optional<Step> deadEnd;                    // The step whose unplaced blocks have no room left.
    Bytes capacity = 0;
    std::string sentence;
};

// The replay is offered for one pool of a few blocks, none of them pinned.
bool suitsExactReplay(const Problem& problem);

// Runs Auto's exact search afresh. It aims at the problem's lower bound and then, if `total` is above that, at
// `total`. A long search is cut off, and the last step says so.
std::vector<ExactStep> replayExactSearch(const Problem& problem, Bytes total);

}  // namespace stowage
