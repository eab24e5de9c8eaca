#include "core/plan/search/restarting_search.h"

namespace stowage::search {

RestartingSearch::RestartingSearch(const Packing& packing)
    : m_packing(packing), m_search(packing), m_priorities(packing.pieces.size()) {
    for (const PieceId id : packing.pieces.ids()) {
        if (!packing.pieces[id].pin) m_movable.push_back(id);
    }
}

ExactSearch::Feasibility RestartingSearch::attempt(Bytes capacity, const Offsets* guide, Rng& rng, WorkBudget& budget) {
    if (guide) {
        rankByGuide(*guide, capacity, rng);
    } else {
        rankByShape(rng);
    }
    budget.spend(60 * std::ssize(m_movable));

    const std::int64_t nodeLimit = (2 * std::ssize(m_movable) + 20) * nextLubyTerm();
    const auto rule = rng.oneIn(3) ? ExactSearch::SectionRule::Lowest : ExactSearch::SectionRule::FewestChoices;
    return m_search.run({capacity, m_priorities, rule, nodeLimit}, rng, budget);
}

// The terms are 1, 1, 2, 1, 1, 2, 4, 1, ...
std::int64_t RestartingSearch::nextLubyTerm() {
    const std::int64_t term = m_length;
    if ((m_round & -m_round) == m_length) {
        ++m_round;
        m_length = 1;
    } else {
        m_length *= 2;
    }
    return term;
}

// Long-lived pieces rank first. How much their sizes count is drawn anew for each run.
void RestartingSearch::rankByShape(Rng& rng) {
    const double sizeWeight = rng.logUniform(0.05, 1);
    const double noise = rng.logUniform(0.15, 0.9);
    for (const PieceId id : m_movable) {
        const Piece& piece = m_packing.pieces[id];
        m_priorities[indexOf(id)] = std::log(piece.sections.end - piece.sections.begin) +
                                    sizeWeight * std::log(piece.size) + noise * rng.normal();
    }
}

void RestartingSearch::rankByGuide(const Offsets& guide, Bytes capacity, Rng& rng) {
    const bool mirrored = rng.oneIn(2);
    const double noise = rng.logUniform(0.003, 0.2) * static_cast<double>(capacity);
    for (const PieceId id : m_movable) {
        const Bytes rank = mirrored ? guide[id] + m_packing.pieces[id].size : -guide[id];
        m_priorities[indexOf(id)] = static_cast<double>(rank) + noise * rng.normal();
    }
}

bool suitsExactSearch(const Packing& packing) {
    constexpr std::ptrdiff_t mostPieces =
        2500;  // The search recurses once for each piece, so this also bounds the stack.
    constexpr Work mostSetUp = 8'000'000;
    return std::ranges::count_if(packing.pieces, [](const Piece& piece) { return !piece.pin; }) <= mostPieces &&
           PartialPacking::costOf(packing) <= mostSetUp;
}

}  // namespace stowage::search
