#include "core/plan/search/exact_search.h"

namespace stowage::search {

ExactSearch::ExactSearch(const Packing& packing)
    : m_state(packing),
      m_offsets(pinnedOffsets(packing)),
      m_conflictWeights(packing.sectionCount),
      m_choices(packing.sectionCount + 1) {}

ExactSearch::Feasibility ExactSearch::run(const Parameters& parameters, Rng& rng, WorkBudget& budget) {
    m_parameters = parameters;
    m_budget = &budget;
    // The noise breaks ties differently in each run.
    for (double& weight : m_conflictWeights) weight = 1 + rng.fraction() / 10;
    budget.spend(20 * (std::ssize(m_conflictWeights) + m_state.size()));
    const SectionRange all{0, static_cast<std::uint32_t>(m_conflictWeights.size())};
    const Feasibility feasibility =
        m_state.reset(parameters.capacity) ? solvePartitions(all).feasibility : Feasibility::Impossible;
    budget.spend(m_state.takeWork());
    return feasibility;
}

ExactSearch::Outcome ExactSearch::solvePartitions(SectionRange range) {
    const std::size_t first = m_partitions.size();
    for (std::uint32_t begin = range.begin, end = 0; begin < range.end; begin = end) {
        end = begin + 1;
        while (end < range.end && m_state.isLinked(end - 1)) ++end;
        if (m_state.floor(begin) != PartialPacking::none) m_partitions.push_back({begin, end});
    }
    m_budget->spend(range.end - range.begin);
    // The shortest partition goes first, since a failure there is the cheapest to find.
    std::sort(m_partitions.begin() + static_cast<std::ptrdiff_t>(first), m_partitions.end(),
              [](SectionRange a, SectionRange b) {
                  return std::pair(a.end - a.begin, a.begin) < std::pair(b.end - b.begin, b.begin);
              });
    const bool split = m_partitions.size() > first + 1;
    Outcome outcome;
    for (std::size_t next = first; next < m_partitions.size() && outcome.feasibility == Feasibility::Fits; ++next) {
        const SectionRange partition = m_partitions[next];
        if (split) m_budget->spend(100 + 6 * std::ssize(m_state.startingIn(partition)));
        if (split && m_cache.lookUp(m_state, partition, m_parameters.capacity, m_offsets)) continue;
        outcome = solvePartition(partition);
        if (split && outcome.feasibility == Feasibility::Fits) m_cache.store(m_state, partition, m_offsets);
    }
    m_partitions.resize(first);
    return outcome;
}

ExactSearch::Outcome ExactSearch::solvePartition(SectionRange partition) {
    const PartialPacking::Checkpoint start = m_state.checkpoint();
    const std::size_t firstPostponement = m_postponements.size();
    Outcome outcome = branch(partition);
    // A conflict that rests on a postponement also rests on whatever forced it.
    for (; m_postponements.size() > firstPostponement; m_postponements.pop_back()) {
        if (outcome.conflict.overlaps(m_postponements.back().changed))
            outcome.conflict = hull(outcome.conflict, m_postponements.back().cause);
    }
    m_state.backtrackTo(start);
    return outcome;
}

ExactSearch::Outcome ExactSearch::branch(SectionRange partition) {
    if (const auto spanning = spanningPiece(partition))
        return {tryPiece(*spanning, partition).outcome.feasibility, partition};
    while (true) {
        m_budget->spend(m_state.takeWork() + 100);
        --m_parameters.nodeLimit;
        if (m_parameters.nodeLimit < 0 || m_budget->isInterrupted()) return {Feasibility::Unknown};
        const BranchPoint found = chooseBranchPoint(partition);
        if (found.postponed.begin != found.postponed.end) {
            if (const auto section = m_state.propagate(found.postponed)) return failAt(*section);
            continue;
        }
        const std::size_t first = m_candidates.size();
        listCandidates(found);
        const std::optional<Outcome> outcome = tryCandidates(first, partition);
        m_candidates.resize(first);
        if (outcome) return *outcome;
        if (const auto section = m_state.propagate(m_postponements.back().changed)) return failAt(*section);
    }
}

std::optional<ExactSearch::Outcome> ExactSearch::tryCandidates(std::size_t first, SectionRange partition) {
    Postponement postponement;
    for (std::size_t at = first; at < m_candidates.size(); ++at) {
        const Piece& piece = m_state.piece(m_candidates[at]);
        const auto isIdentical = [&](Index earlier) {
            const Piece& other = m_state.piece(earlier);
            return other.size == piece.size && other.sections == piece.sections && other.alignment == piece.alignment;
        };
        if (m_parameters.rules.symmetry && std::any_of(&m_candidates[first], &m_candidates[at], isIdentical)) continue;
        const auto [outcome, inConflict] = tryPiece(m_candidates[at], partition);
        if (outcome.feasibility != Feasibility::Impossible || !inConflict) return outcome;
        postponement.cause = hull(postponement.cause, hull(outcome.conflict, piece.sections));
    }
    for (std::size_t at = first; at < m_candidates.size(); ++at)
        postponement.changed = hull(postponement.changed, m_state.postpone(m_candidates[at]));
    m_postponements.push_back(postponement);
    return std::nullopt;
}

ExactSearch::Trial ExactSearch::tryPiece(Index index, SectionRange partition) {
    const PartialPacking::Checkpoint start = m_state.checkpoint();
    const Bytes offset = m_state.minOffset(index);
    if (m_parameters.log) m_parameters.log->push_back({Move::Kind::Place, m_state.idOf(index), 0, offset});
    const SectionRange changed = m_state.place(index);
    const auto overflow = m_state.propagate(changed);
    const Outcome outcome = overflow ? failAt(*overflow) : solvePartitions(partition);
    m_state.backtrackTo(start);
    if (outcome.feasibility == Feasibility::Fits) m_offsets[m_state.idOf(index)] = offset;
    if (m_parameters.log && outcome.feasibility == Feasibility::Impossible)
        m_parameters.log->push_back({Move::Kind::TakeBack, m_state.idOf(index), 0, offset});
    return {outcome, !m_parameters.rules.backjump || outcome.conflict.overlaps(changed)};
}

ExactSearch::Outcome ExactSearch::failAt(std::uint32_t section) {
    if (m_parameters.log) m_parameters.log->push_back({.kind = Move::Kind::DeadEnd, .section = section});
    ++m_conflictWeights[section];
    return {Feasibility::Impossible, {section, section + 1}};
}

ExactSearch::BranchPoint ExactSearch::chooseBranchPoint(SectionRange partition) {
    BranchPoint found;
    Bytes previousLevel = PartialPacking::none;
    m_budget->spend(2 * Work{partition.end - partition.begin});
    for (std::uint32_t begin = partition.begin, end = 0; begin < partition.end; begin = end) {
        const Bytes level = m_state.floor(begin);
        end = begin + 1;
        while (end < partition.end && m_state.floor(end) == level) ++end;
        const bool isValley = previousLevel > level && (end == partition.end || m_state.floor(end) > level);
        if (isValley) considerValley({begin, end}, found);
        previousLevel = level;
    }
    return found;
}

// No unplaced piece can go below a valley's floor. So a piece at that level either rests on what is placed, or was
// postponed and has lost the neighbour that it was to lie on, and must be postponed again.
void ExactSearch::considerValley(SectionRange valley, BranchPoint& point) {
    const Bytes level = m_state.floor(valley.begin);
    std::fill(&m_choices[valley.begin], &m_choices[valley.end], 0);
    for (const Index index : m_state.startingIn(valley)) {
        if (m_state.minOffset(index) != level) continue;
        if (m_state.restingOffset(index) != level) {
            const SectionRange moved = m_state.postpone(index);
            m_postponements.push_back({moved, moved});
            point.postponed = hull(point.postponed, moved);
            continue;
        }
        ++m_choices[m_state.piece(index).sections.begin];
        --m_choices[m_state.piece(index).sections.end];
    }
    m_budget->spend(2 * std::ssize(m_state.startingIn(valley)) + 8 * Work{valley.end - valley.begin});
    int choices = 0;
    for (std::uint32_t section = valley.begin; section < valley.end; ++section) {
        choices += m_choices[section];
        const double cost = costOf(section, choices);
        if (cost < point.cost) point = {point.postponed, valley, section, cost};
    }
}

// The dom/wdeg heuristic: the number of branches over the conflict weight. A section with slack has one more branch,
// which leaves its floor empty.
double ExactSearch::costOf(std::uint32_t section, int choices) const {
    constexpr double floorWeight = 1e3;
    const int branches = choices + (m_state.slack(section) > 0 ? 1 : 0);
    const double weightedBranches = branches / m_conflictWeights[section];
    if (m_parameters.sectionRule == SectionRule::FewestChoices) return weightedBranches;
    return static_cast<double>(m_state.floor(section)) * floorWeight + weightedBranches;
}

// A piece that spans a partition with a level floor can change places with all that lies beneath it in any plan, so it
// can go first without a branch.
std::optional<ExactSearch::Index> ExactSearch::spanningPiece(SectionRange partition) const {
    if (!m_parameters.rules.spanning || !m_state.isUniform()) return std::nullopt;
    const Bytes level = m_state.floor(partition.begin);
    const auto first = m_state.startingIn({partition.begin, partition.begin + 1});
    const auto spanning = std::ranges::find_if(first, [&](Index index) {
        return m_state.minOffset(index) == level && m_state.piece(index).sections.end == partition.end;
    });
    const auto isLevel = [&](Index index) {
        return m_state.minOffset(index) == PartialPacking::none ||
               (m_state.minOffset(index) == level && m_state.restingOffset(index) == level);
    };
    if (spanning == first.end() || !std::ranges::all_of(m_state.startingIn(partition), isLevel)) return std::nullopt;
    return *spanning;
}

void ExactSearch::listCandidates(const BranchPoint& point) {
    const Bytes level = m_state.floor(point.section);
    const auto first = std::ssize(m_candidates);
    for (const Index index : m_state.startingIn({point.valley.begin, point.section + 1})) {
        if (m_state.minOffset(index) == level && m_state.piece(index).sections.end > point.section)
            m_candidates.push_back(index);
    }
    const auto rank = [&](Index index) {
        return std::pair(m_parameters.priorities[indexOf(m_state.idOf(index))], index);
    };
    std::ranges::sort(m_candidates.begin() + first, m_candidates.end(), std::greater{}, rank);
    m_budget->spend(30 * (std::ssize(m_candidates) - first));
}

}  // namespace stowage::search
