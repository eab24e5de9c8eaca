#pragma once

#include "core/plan/greedy.h"

namespace stowage {

// How a planner placed one block. Only a greedy planner has gaps and hops.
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

// The blocks of a plan, placed one at a time. Only the order is stored; a greedy decision is made again on demand, in
// O(n), by the code that made it the first time. So planning pays nothing for it, and turns can be visited in any
// order.
class Replay {
public:
    // The plan must have been made by this planner. The plan and the problem must outlive the replay.
    Replay(const Problem& problem, const Plan& plan, const Planner& planner);

    std::size_t size() const { return m_order.size(); }
    std::size_t turnOf(BlockId block) const { return m_turns[block]; }
    BlockId blockAt(std::size_t turn) const { return m_order[turn]; }
    Decision decision(std::size_t turn) const;

    // Explains the decision in a sentence or two, with its numbers.
    std::string describe(const Decision& decision) const;

private:
    const Problem& m_problem;
    const Plan& m_plan;
    const GreedyRule* m_rule;  // This is null if the plan is not the outcome of a greedy rule.
    PlacementStory m_story;
    std::vector<BlockId> m_order;
    IdVector<BlockId, std::uint32_t> m_turns;
};

// Why a gap was taken or passed over, in a few words.
std::string_view describe(ConsideredGap::Outcome outcome);

}  // namespace stowage
