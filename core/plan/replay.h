#pragma once

#include "core/plan/greedy.h"

namespace stowage {

// How a greedy planner placed one block.
struct Decision {
    // First fit moves a block up over each neighbour that is in its way, to a new offset.
    struct Hop {
        BlockId over{};
        Bytes to = 0;
    };

    BlockId block{};
    Placement placement;
    std::vector<BlockId> neighbours;  // The earlier blocks that are live with this one, lowest first.
    std::vector<ConsideredGap> gaps;  // The gaps considered, lowest first. A pinned block has none.
    std::vector<Hop> hops;            // Only first fit has hops.
    Bytes arenaBefore = 0;
    Bytes arenaAfter = 0;
};

// The decisions that made a greedy plan. Only the order is stored; a decision is made again on demand, in O(n), by the
// code that made it the first time. So planning pays nothing for it, and turns can be visited in any order.
class Replay {
public:
    // The plan must have been made by this rule. The plan and the problem must outlive the replay.
    Replay(const Problem& problem, const Plan& plan, const GreedyRule& rule);

    std::size_t size() const { return m_order.size(); }
    std::size_t turnOf(BlockId block) const { return m_turns[block]; }
    Decision decision(std::size_t turn) const;

    // Explains the decision in a sentence or two, with its numbers.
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
