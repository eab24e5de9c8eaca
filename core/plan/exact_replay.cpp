#include "core/plan/exact_replay.h"

#include "core/plan/search/exact_search.h"
#include "core/plan/search/sub_packing.h"

namespace stowage {
namespace {

using search::ExactSearch;

class ExactReplayer {
public:
    explicit ExactReplayer(const Problem& problem)
        : m_problem(problem), m_packing(search::makeSubPacking(packingsByPool(problem).front().pieces).packing) {}

    // Returns whether the search came to an answer.
    bool run(Bytes capacity, std::string introduction) {
        constexpr std::int64_t mostNodes = 400;
        m_now = {.capacity = capacity};
        addStep(std::move(introduction));
        std::vector<double> priorities;
        for (const Piece& piece : m_packing.pieces) priorities.push_back(static_cast<double>(piece.size));
        std::vector<ExactSearch::Move> moves;
        ExactSearch exact(m_packing);
        Rng rng(0);
        search::WorkBudget budget(maxBytes, [] { return false; });
        const auto feasibility =
            exact.run({capacity, priorities, ExactSearch::SectionRule::Lowest, mostNodes, {}, &moves}, rng, budget);
        for (const ExactSearch::Move& move : moves) follow(move);

        const auto deadEnds = static_cast<std::size_t>(
            std::ranges::count(moves, ExactSearch::Move::Kind::DeadEnd, &ExactSearch::Move::kind));
        const std::string size = formatBytesLosslessly(capacity);
        m_now = {.capacity = capacity};
        if (feasibility == ExactSearch::Feasibility::Unknown) {
            addStep(fmt::format("The replay stops after {}. Auto would restart with another order.",
                                counted(deadEnds, "dead end")));
        } else if (feasibility == ExactSearch::Feasibility::Impossible) {
            addStep(fmt::format("Every choice has led to a dead end, which proves that nothing fits in {}.", size));
        } else {
            for (const PieceId id : m_packing.pieces.ids())
                m_now.placed.emplace_back(m_packing.pieces[id].block, exact.offsets()[id]);
            addStep(fmt::format("Every block has its place within {}, after {}.", size, counted(deadEnds, "dead end")));
        }
        return feasibility != ExactSearch::Feasibility::Unknown;
    }

    std::vector<ExactStep> takeSteps() { return std::move(m_steps); }

private:
    void addStep(std::string sentence) {
        m_steps.push_back(m_now);
        m_steps.back().sentence = std::move(sentence);
    }

    // All the blocks of a section are live when the last of them begins.
    Step stepOfSection(std::uint32_t section) const {
        Step step = 0;
        for (const Piece& piece : m_packing.pieces) {
            if (piece.sections.overlaps({section, section + 1}))
                step = std::max(step, m_problem.blocks[piece.block].life.first);
        }
        return step;
    }

    void follow(const ExactSearch::Move& move) {
        if (move.kind == ExactSearch::Move::Kind::DeadEnd) {
            m_now.deadEnd = stepOfSection(move.section);
            addStep(fmt::format(
                "Dead end: with the choices so far, the blocks still to be placed at step {} have no room below {}.",
                *m_now.deadEnd, formatBytesLosslessly(m_now.capacity)));
            m_now.deadEnd.reset();
            return;
        }
        const BlockId block = m_packing.pieces[move.piece].block;
        const std::string name = printable(nameOf(m_problem, m_problem.blocks[block].owner));
        const std::string offset = formatBytesLosslessly(move.offset);
        m_now.moved = block;
        if (move.kind == ExactSearch::Move::Kind::Place) {
            m_now.placed.emplace_back(block, move.offset);
            addStep(fmt::format("Try {} at {}, as low as it can lie.", name, offset));
            return;
        }
        m_now.placed.erase(std::ranges::find(m_now.placed, std::pair(block, move.offset)), m_now.placed.end());
        addStep(fmt::format("Take {} back: at {} it leads only to dead ends.", name, offset));
    }

    const Problem& m_problem;
    Packing m_packing;
    ExactStep m_now;
    std::vector<ExactStep> m_steps;
};

}  // namespace

bool suitsExactReplay(const Problem& problem) {
    constexpr std::size_t mostBlocks = 40;
    return problem.pools.size() == 1 && problem.live.peak > 0 && problem.blocks.size() <= mostBlocks &&
           !problem.runtime &&
           std::ranges::none_of(problem.blocks, [](const Block& block) { return block.pin.has_value(); });
}

std::vector<ExactStep> replayExactSearch(const Problem& problem, Bytes total) {
    ExactReplayer replayer(problem);
    const Bytes bound = lowerBoundOf(problem);
    const auto start = [](std::string_view opening, Bytes capacity) {
        return fmt::format("{} {}. It builds from the bottom up, and takes a block back at a dead end.", opening,
                           formatBytesLosslessly(capacity));
    };
    const bool hasAnswer =
        replayer.run(bound, start("A fresh run of the exact search looks for a plan within the bound,", bound));
    if (hasAnswer && total > bound) replayer.run(total, start("Now it looks for a plan of Auto's size,", total));
    return replayer.takeSteps();
}

}  // namespace stowage
