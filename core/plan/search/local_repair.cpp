#include "core/plan/search/local_repair.h"

namespace stowage::search {

WorkingPlan::WorkingPlan(const Packing& packing, Offsets offsets)
    : m_pieces(packing.pieces), m_offsets(std::move(offsets)), m_chunks((m_pieces.size() + chunkSize - 1) / chunkSize) {
    for (std::size_t chunk = 0; chunk < m_chunks.size(); ++chunk) summarise(chunk);
}

template <class Visit>
void WorkingPlan::forEachIn(std::size_t chunk, Visit visit) const {
    const std::size_t end = std::min((chunk + 1) * chunkSize, m_pieces.size());
    for (std::size_t index = chunk * chunkSize; index < end; ++index) visit(static_cast<PieceId>(index));
}

void WorkingPlan::summarise(std::size_t chunk) {
    Chunk summary;
    forEachIn(chunk, [&](PieceId id) {
        summary.sections = hull(summary.sections, m_pieces[id].sections);
        if (topOf(id) <= summary.top) return;
        summary.top = topOf(id);
        summary.highest = id;
    });
    m_chunks[chunk] = summary;
}

std::vector<PieceId> WorkingPlan::overlapping(SectionRange range, WorkBudget& budget) const {
    std::vector<PieceId> found;
    budget.spend(4 * std::ssize(m_chunks));
    for (std::size_t chunk = 0; chunk < m_chunks.size() && m_chunks[chunk].sections.begin < range.end; ++chunk) {
        if (m_chunks[chunk].sections.end <= range.begin) continue;
        budget.spend(3 * chunkSize);
        forEachIn(chunk, [&](PieceId id) {
            if (m_pieces[id].sections.overlaps(range)) found.push_back(id);
        });
    }
    return found;
}

WorkingPlan::Neighbourhood WorkingPlan::neighbourhoodOf(std::span<const PieceId> movable, WorkBudget& budget) const {
    SectionRange window;
    for (const PieceId id : movable) window = hull(window, m_pieces[id].sections);
    const std::vector<PieceId> involved = overlapping(window, budget);
    std::vector<Piece> pieces;
    for (const PieceId id : involved) {
        Piece& piece = pieces.emplace_back(m_pieces[id]);
        if (!std::ranges::binary_search(movable, id)) piece.pin = m_offsets[id];
    }
    budget.spend(250 * std::ssize(pieces));
    SubPacking subPacking = makeSubPacking(pieces);
    Neighbourhood neighbourhood{.packing = std::move(subPacking.packing)};
    for (const std::uint32_t position : subPacking.positions) {
        neighbourhood.originals.append(involved[position]);
        neighbourhood.offsets.append(m_offsets[involved[position]]);
    }
    return neighbourhood;
}

void WorkingPlan::apply(const Neighbourhood& neighbourhood, const Offsets& offsets) {
    std::vector<std::size_t> changed;
    for (const PieceId id : offsets.ids()) {
        const PieceId original = neighbourhood.originals[id];
        if (m_offsets[original] == offsets[id]) continue;
        m_offsets[original] = offsets[id];
        changed.push_back(indexOf(original) / chunkSize);
    }
    changed.erase(std::ranges::unique(changed).begin(), changed.end());
    for (const std::size_t chunk : changed) summarise(chunk);
}

SearchResult LocalRepair::advance(const Incumbent& incumbent, WorkBudget& budget) {
    if (!m_plan || m_plan->height() > incumbent.height) m_plan.emplace(m_packing, incumbent.best);
    budget.spend(5 * std::ssize(m_packing.pieces));
    while (budget.allowsMore() && m_plan->height() > incumbent.goal) {
        if (!repair(*m_plan, incumbent.goal, budget)) break;
    }
    SearchResult result;
    if (m_plan->height() < incumbent.height) result.offer(m_packing, incumbent, m_plan->offsets());
    return result;
}

SectionRange LocalRepair::rangeAround(std::uint32_t centre, double pieceCount) const {
    const double fraction = std::min(pieceCount / static_cast<double>(m_packing.pieces.size()), 1.0);
    const auto radius = static_cast<std::uint32_t>(fraction * m_packing.sectionCount / 2);
    return {centre - std::min(centre, radius), centre + radius + 1};
}

}  // namespace stowage::search
