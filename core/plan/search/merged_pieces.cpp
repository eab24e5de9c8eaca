#include "core/plan/search/merged_pieces.h"

#include "core/plan/search/sub_packing.h"

#include <ranges>

namespace stowage::search {
namespace {

// The smaller of two chained stacks takes the size of the larger. Returns false, and changes nothing, if that
// overflows.
bool addLoadOfChain(const ChainCandidate& candidate, Bytes capacity, std::span<Bytes> loads, WorkBudget& budget) {
    const Bytes added = std::abs(candidate.first.size - candidate.second.size);
    if (added == 0) return true;
    const auto [begin, end] =
        (candidate.first.size < candidate.second.size ? candidate.first : candidate.second).sections;
    const std::span<Bytes> raised = loads.subspan(begin, end - begin);
    budget.spend(2 * std::ssize(raised));
    if (std::ranges::max(raised) + added > capacity) return false;
    for (Bytes& load : raised) load += added;
    return true;
}

}  // namespace

// Pieces of one lifetime stay apart until a chain shows which of them belong together, or until the end.
MergedPieces::MergedPieces(const Packing& packing, const Parameters& parameters, Rng& rng, WorkBudget& budget)
    : m_originalCount(packing.pieces.size()), m_coarse(packing), m_isAbsorbed(packing.pieces.size()) {
    // Many pieces of which only a few merge in each round would not become few in good time.
    constexpr std::size_t piecesPerMerge = 4000;
    constexpr int mostRounds = 500;
    for (const PieceId id : packing.pieces.ids()) m_provenances.append({.bottom = id});
    dropAbsorbed();
    for (int round = 0; round < mostRounds && !budget.isInterrupted(); ++round) {
        const std::size_t chains = chainRound(parameters, rng, budget);
        dropAbsorbed();
        if (chains <= m_coarse.pieces.size() / piecesPerMerge) break;
    }
    for (const Provenance& provenance : m_provenances)
        std::ranges::copy(provenance.doubtfulChains, std::back_inserter(m_suspects));
    for (const Stack& stack : wholeStacksOf(m_coarse)) stackUp(stack);
    dropAbsorbed();
}

Offsets MergedPieces::expand(const Offsets& coarseOffsets) const {
    Offsets offsets(m_originalCount);
    for (const PieceId id : coarseOffsets.ids()) offsets[m_provenances[id].bottom] = coarseOffsets[id];
    for (const Merge& merge : std::views::reverse(m_merges)) offsets[merge.piece] = offsets[merge.onto] + merge.offset;
    return offsets;
}

// Sure chains come first, since each can make others sure: it removes a boundary, or a rival at one.
std::size_t MergedPieces::chainRound(const Parameters& parameters, Rng& rng, WorkBudget& budget) {
    constexpr double doubtfulShare = 0.15;
    budget.spend(300 * std::ssize(m_coarse.pieces));
    std::vector<ChainCandidate> candidates = findChainCandidates(m_coarse, parameters.tolerance, rng);
    for (ChainCandidate& candidate : candidates) {
        constexpr double postponement = 1e6;
        if (parameters.postponed.contains(candidate.key())) candidate.doubt *= postponement;
    }
    std::ranges::stable_sort(candidates, {}, &ChainCandidate::doubt);

    std::vector<Bytes> loads = loadsOf(m_coarse);
    std::vector<bool> isChanged(m_coarse.pieces.size());  // By the first piece of each lifetime.
    auto doubtfulLeft = static_cast<std::size_t>(std::ceil(doubtfulShare * static_cast<double>(candidates.size())));
    std::size_t chains = 0;
    for (const ChainCandidate& candidate : candidates) {
        if (candidate.doubt > 0 && doubtfulLeft == 0) break;
        if (isChanged[candidate.first.begin] || isChanged[candidate.second.begin]) continue;
        if (!addLoadOfChain(candidate, parameters.capacity, loads, budget)) continue;
        chain(candidate);
        ++chains;
        isChanged[candidate.first.begin] = isChanged[candidate.second.begin] = true;
        doubtfulLeft = candidate.doubt > 0 ? doubtfulLeft - 1 : 0;
    }
    return chains;
}

void MergedPieces::chain(const ChainCandidate& candidate) {
    const PieceId first = stackUp(candidate.first);
    const PieceId second = stackUp(candidate.second);
    absorb(second, first, 0);
    std::vector<ChainCandidate::Key>& doubtful = m_provenances[first].doubtfulChains;
    std::ranges::copy(m_provenances[second].doubtfulChains, std::back_inserter(doubtful));
    if (candidate.doubt > 0) doubtful.push_back(candidate.key());
}

PieceId MergedPieces::stackUp(const Stack& stack) {
    std::optional<PieceId> bottom;
    for (std::uint32_t index = stack.begin; index < stack.end; ++index) {
        const auto id = static_cast<PieceId>(index);
        if (!stack.contains(id)) continue;
        if (!bottom) {
            bottom = id;
            continue;
        }
        absorb(id, *bottom, m_coarse.pieces[*bottom].size);
        m_provenances[*bottom].doubtfulChains.clear();
    }
    return *bottom;
}

void MergedPieces::absorb(PieceId piece, PieceId onto, Bytes offset) {
    Piece& merged = m_coarse.pieces[onto];
    merged.size = std::max(merged.size, offset + m_coarse.pieces[piece].size);
    merged.sections = hull(merged.sections, m_coarse.pieces[piece].sections);
    m_merges.push_back({m_provenances[piece].bottom, m_provenances[onto].bottom, offset});
    m_isAbsorbed[piece] = true;
}

// The sections are joined too, so pieces that differed only by a boundary that is gone now have one lifetime.
void MergedPieces::dropAbsorbed() {
    Packing remaining{.sectionCount = m_coarse.sectionCount};
    IdVector<PieceId, Provenance> provenances;
    for (const PieceId id : m_coarse.pieces.ids()) {
        if (m_isAbsorbed[id]) continue;
        remaining.pieces.append(m_coarse.pieces[id]);
        provenances.append(std::move(m_provenances[id]));
    }
    joinSections(remaining);

    std::vector<std::pair<std::uint64_t, PieceId>> order;
    for (const PieceId id : remaining.pieces.ids()) {
        const auto [begin, end] = remaining.pieces[id].sections;
        order.emplace_back(std::uint64_t{begin} << 32U | end, id);
    }
    std::ranges::sort(order);
    m_coarse.sectionCount = remaining.sectionCount;
    m_coarse.pieces.clear();
    m_provenances.clear();
    for (const auto& [sections, id] : order) {
        m_coarse.pieces.append(remaining.pieces[id]);
        m_provenances.append(std::move(provenances[id]));
    }
    m_isAbsorbed.assign(order.size(), false);
}

}  // namespace stowage::search
