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
    if (decision.gaps.empty()) return "is pinned, so it goes to " + offset + " before any choice is made";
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

Replay::Replay(const Problem& problem, const Plan& plan, const GreedyRule& rule)
    : m_problem(problem), m_plan(plan), m_fit(rule.fit), m_turns(problem.blocks.size()) {
    for (const Packing& packing : packingsByPool(problem)) {
        for (const Piece& piece : packing.pieces) {
            if (piece.pin) m_order.push_back(piece.block);
        }
        for (const PieceId id : rule.order(problem, packing)) m_order.push_back(packing.pieces[id].block);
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
        if (m_turns[id] >= turn || other.size == 0 || other.pool != block.pool) continue;
        decision.arenaBefore = std::max(decision.arenaBefore, rangeOf(id).end);
        if (other.life.overlaps(block.life)) decision.neighbours.push_back(id);
    }
    std::ranges::sort(decision.neighbours, {}, [&](BlockId id) { return std::pair(rangeOf(id).begin, id); });
    decision.arenaAfter = std::max(decision.arenaBefore, rangeOf(decision.block).end);
    if (block.pin) return decision;

    std::vector<Range> taken;
    for (const BlockId id : decision.neighbours) mergeInto(taken, rangeOf(id));
    GapWalk gaps;
    gaps.avoid(taken);
    decision.placement.offset =
        chooseOffset(gaps, {.size = block.size, .alignment = block.alignment}, m_fit, &decision.gaps);
    if (m_fit != Fit::Lowest) return decision;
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
    std::string text = fmt::format("{} ({}, {}) {}.", name, exactSize(block.size), formatSteps(block.life),
                                   describeChoice(decision, m_fit));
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
