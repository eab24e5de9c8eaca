#include "core/plan/search/restarts.h"

namespace stowage::search {

Restarts::Restarts(const Packing& packing)
    : m_packing(packing), m_search(packing), m_priorities(packing.pieces.size()) {
    for (const PieceId id : packing.pieces.ids()) {
        if (!packing.pieces[id].pin) m_free.push_back(id);
    }
}

ExactSearch::Verdict Restarts::attempt(Bytes capacity, const Offsets* guide, Dice& dice, Meter& meter) {
    if (guide) {
        rankByGuide(*guide, capacity, dice);
    } else {
        rankByShape(dice);
    }
    meter.spend(60 * std::ssize(m_free));

    const std::int64_t nodes = (2 * std::ssize(m_free) + 20) * m_length;
    if ((m_round & -m_round) == m_length) {
        ++m_round;
        m_length = 1;
    } else {
        m_length *= 2;
    }
    const auto rule = dice.oneIn(3) ? ExactSearch::SectionRule::Lowest : ExactSearch::SectionRule::FewestChoices;
    return m_search.run({capacity, m_priorities, rule, nodes}, dice, meter);
}

// Long pieces first, with more or less regard to size.
void Restarts::rankByShape(Dice& dice) {
    const double sizeWeight = dice.scale(0.05, 1);

    const double noise = dice.scale(0.15, 0.9);
    for (const PieceId id : m_free) {
        const Piece& piece = m_packing.pieces[id];
        m_priorities[indexOf(id)] = std::log(piece.sections.end - piece.sections.begin) +
                                    sizeWeight * std::log(piece.size) + noise * dice.noise();
    }
}

void Restarts::rankByGuide(const Offsets& guide, Bytes capacity, Dice& dice) {
    const bool mirrored = dice.oneIn(2);
    const double noise = dice.scale(0.003, 0.2) * static_cast<double>(capacity);
    for (const PieceId id : m_free) {
        const Bytes rank = mirrored ? guide[id] + m_packing.pieces[id].size : -guide[id];
        m_priorities[indexOf(id)] = static_cast<double>(rank) + noise * dice.noise();
    }
}

bool suitsExactSearch(const Packing& packing) {
    constexpr std::size_t mostPieces = 2500;  // It also recurses once for each.
    constexpr Work mostSetUp = 8'000'000;
    return packing.pieces.size() <= mostPieces && Frontier::costOf(packing) <= mostSetUp;
}

}  // namespace stowage::search
