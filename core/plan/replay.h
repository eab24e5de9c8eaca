#pragma once

#include "core/plan/greedy.h"

namespace stowage {

// One block's turn in a greedy plan.
struct Decision {
    struct Hop {
        BlockId over{};
        Bytes to = 0;
    };

    BlockId block{};
    Placement placement;
    std::vector<BlockId> neighbours;  // Placed before it and live with it, lowest first.
    std::vector<ConsideredGap> gaps;  // Upwards. Empty for a pinned block.
    std::vector<Hop> hops;            // Under first fit: how it pops up from the floor, obstacle by obstacle.
    Bytes arenaBefore = 0;
    Bytes arenaAfter = 0;
};

// The decisions that made a greedy plan. Only the order is stored; a decision is made again on demand, in O(n), by the
// code that made it the first time. So planning pays nothing for it, and any turn is as near as the next.
class Replay {
public:
    // The plan must be this rule's, and it and the problem must outlive the replay.
    Replay(const Problem& problem, const Plan& plan, const GreedyRule& rule);

    std::size_t size() const { return m_order.size(); }
    std::size_t turnOf(BlockId block) const { return m_turns[block]; }
    Decision decision(std::size_t turn) const;

    // In a plain sentence or two, with the real numbers.
    std::string describe(const Decision& decision) const;

private:
    const Problem& m_problem;
    const Plan& m_plan;
    Fit m_fit;
    std::vector<BlockId> m_order;
    IdVector<BlockId, std::uint32_t> m_turns;
};

// Why a gap was taken or passed over, in a few words.
std::string_view describe(ConsideredGap::Outcome outcome);

}  // namespace stowage
