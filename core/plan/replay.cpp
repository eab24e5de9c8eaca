#include "core/plan/replay.h"

namespace stowage {
namespace {

using Outcome = ConsideredGap::Outcome;

std::string exactSize(Bytes bytes) {
    return formatBytesLosslessly(bytes);
}

std::string describeChoice(const Decision& decision, Fit fit) {
    const auto count = [&](Outcome outcome) {
        return static_cast<std::size_t>(std::ranges::count(decision.gaps, outcome, &ConsideredGap::outcome));
    };
    const std::string offset = exactSize(decision.placement.offset);
    if (decision.neighbours.empty()) return "is live with nothing placed so far, so it goes to 0";
    const Range gap = std::ranges::find(decision.gaps, Outcome::Taken, &ConsideredGap::outcome)->range;
    if (gap.end == openEnd) {
        const std::size_t small = count(Outcome::TooSmall) + count(Outcome::Misaligned);
        std::string why =
            small == 1 ? "finds its one gap too small" : fmt::format("finds all {} too small", counted(small, "gap"));
        if (small == 0)
            why = decision.neighbours.size() == 1 ? "has one neighbour" : "finds no gap between its neighbours";
        return fmt::format("{}, so it goes on top, at {}", why, offset);
    }
    if (fit == Fit::Lowest) {
        const std::string hops =
            decision.hops.empty() ? "" : fmt::format("pops up over {} and ", counted(decision.hops.size(), "obstacle"));
        return fmt::format("{}takes the lowest gap that fits: {} at {}", hops, exactSize(gap.size()), offset);
    }
    if (count(Outcome::Looser) == 0)
        return fmt::format("takes the first gap that fits: {} at {}", exactSize(gap.size()), offset);
    return fmt::format("takes the tightest of {} that fit: {} at {}", counted(count(Outcome::Looser) + 1, "gap"),
                       exactSize(gap.size()), offset);
}

}  // namespace

// Once the runtime has moved the scratch, the plan is no longer the outcome of the planner's own decisions.
Replay::Replay(const Problem& problem, const Plan& plan, const Planner& planner)
    : m_problem(problem),
      m_plan(plan),
      m_rule(plan.traits.scratchMoved ? nullptr : planner.greedy),
      m_story(plan.traits.scratchMoved ? PlacementStory{.phrase = "lies at {} once the runtime has placed its scratch"}
                                       : planner.story),
      m_turns(problem.blocks.size()) {
    const auto rank = [&](const Piece& piece) -> std::pair<std::size_t, Bytes> {
        const Placement placement = plan.placements[piece.block];
        if (m_story.order == PlacementStory::Order::BottomUp) return {indexOf(placement.arena), placement.offset};
        return {0, m_story.order == PlacementStory::Order::InTime ? problem.blocks[piece.block].life.first : 0};
    };
    for (const Packing& packing : packingsByPool(problem)) {
        for (const Piece& piece : packing.pieces) {
            if (piece.pin) m_order.push_back(piece.block);
        }
        for (const PieceId id : m_rule ? m_rule->order(problem, packing) : orderedBy(packing, rank))
            m_order.push_back(packing.pieces[id].block);
    }
    for (std::uint32_t turn = 0; turn < m_order.size(); ++turn) m_turns[m_order[turn]] = turn;
}

Decision Replay::decision(std::size_t turn) const {
    const Block& block = m_problem.blocks[m_order[turn]];
    Decision decision{.block = m_order[turn], .placement = m_plan.placements[m_order[turn]]};
    const auto rangeOf = [&](BlockId id) {
        return Range{m_plan.placements[id].offset, m_plan.placements[id].offset + m_problem.blocks[id].size};
    };
    for (const BlockId id : m_problem.blocks.ids()) {
        const Block& other = m_problem.blocks[id];
        if (m_turns[id] >= turn || other.size == 0 || m_plan.placements[id].arena != decision.placement.arena) continue;
        decision.arenaBefore = std::max(decision.arenaBefore, rangeOf(id).end);
        if (other.life.overlaps(block.life)) decision.neighbours.push_back(id);
    }
    std::ranges::sort(decision.neighbours, {}, [&](BlockId id) { return std::pair(rangeOf(id).begin, id); });
    decision.arenaAfter = std::max(decision.arenaBefore, rangeOf(decision.block).end);
    if (block.pin || !m_rule) return decision;

    std::vector<Range> taken;
    for (const BlockId id : decision.neighbours) mergeInto(taken, rangeOf(id));
    GapWalk gaps;
    gaps.avoid(taken);
    decision.placement.offset =
        chooseOffset(gaps, {.size = block.size, .alignment = block.alignment}, m_rule->fit, &decision.gaps);
    if (m_rule->fit != Fit::Lowest) return decision;
    Bytes floor = 0;
    for (const BlockId id : decision.neighbours) {
        if (rangeOf(id).begin >= floor + block.size || rangeOf(id).end <= floor) continue;
        floor = alignUp(rangeOf(id).end, block.alignment);
        decision.hops.push_back({id, floor});
    }
    return decision;
}

std::string Replay::describe(const Decision& decision) const {
    const Block& block = m_problem.blocks[decision.block];
    constexpr std::size_t longestName = 28;
    std::string name = printable(nameOf(m_problem, block.owner));
    if (name.size() > longestName) name = "This tensor";
    const std::string offset = exactSize(decision.placement.offset);
    std::string choice = fmt::format(
        fmt::runtime(block.pin ? "is pinned, so it goes to {} before any choice is made" : m_story.phrase), offset);
    if (m_rule && !block.pin) choice = describeChoice(decision, m_rule->fit);
    std::string text = fmt::format("{} ({}, {}) {}.", name, exactSize(block.size), formatSteps(block.life), choice);
    if (decision.arenaAfter == decision.arenaBefore) return text;
    if (!decision.gaps.empty() && decision.gaps.front().outcome == Outcome::BelowAll)
        return fmt::format("{} It would fit in the {} at the bottom, where XNNPACK never looks; that costs {} here.",
                           text, exactSize(decision.gaps.front().range.size()),
                           exactSize(decision.arenaAfter - decision.arenaBefore));
    return fmt::format("{} The arena grows to {}.", text, exactSize(decision.arenaAfter));
}

std::string_view describe(ConsideredGap::Outcome outcome) {
    constexpr Keywords<Outcome, 5> words{
        {"taken", "too small", "too small once aligned", "fits, but is never used", "fits, but is no tighter"}};
    return words[outcome];
}

}  // namespace stowage
