#include "core/plan/search/draft.h"

namespace stowage::search {

Draft::Draft(const Packing& packing, Offsets offsets)
    : m_pieces(packing.pieces), m_offsets(std::move(offsets)), m_chunks((m_pieces.size() + chunkSize - 1) / chunkSize) {
    for (std::size_t chunk = 0; chunk < m_chunks.size(); ++chunk) survey(chunk);
}

template <class Visit>
void Draft::forEachIn(std::size_t chunk, Visit visit) const {
    for (std::size_t index = chunk * chunkSize; index < std::min((chunk + 1) * chunkSize, m_pieces.size()); ++index)
        visit(static_cast<PieceId>(index));
}

void Draft::survey(std::size_t chunk) {
    Chunk& found = m_chunks[chunk] = {};
    forEachIn(chunk, [&](PieceId id) {
        found.sections = hull(found.sections, m_pieces[id].sections);
        if (topOf(id) > found.top) found = {found.sections, topOf(id), id};
    });
}

std::vector<PieceId> Draft::overlapping(Sections run, Meter& meter) const {
    std::vector<PieceId> found;
    meter.spend(4 * std::ssize(m_chunks));
    for (std::size_t chunk = 0; chunk < m_chunks.size() && m_chunks[chunk].sections.begin < run.end; ++chunk) {
        if (m_chunks[chunk].sections.end <= run.begin) continue;
        meter.spend(3 * chunkSize);
        forEachIn(chunk, [&](PieceId id) {
            if (m_pieces[id].sections.overlaps(run)) found.push_back(id);
        });
    }
    return found;
}

Draft::Patch Draft::patchOf(std::span<const PieceId> free, Meter& meter) const {
    Sections window;
    for (const PieceId id : free) window = hull(window, m_pieces[id].sections);
    const std::vector<PieceId> involved = overlapping(window, meter);
    std::vector<Piece> pieces;
    for (const PieceId id : involved) {
        Piece& piece = pieces.emplace_back(m_pieces[id]);
        if (!std::ranges::binary_search(free, id)) piece.pin = m_offsets[id];
    }
    meter.spend(250 * std::ssize(pieces));
    Excerpt excerpt = excerptOf(pieces);
    Patch patch{.packing = std::move(excerpt.packing)};
    for (const std::uint32_t position : excerpt.positions) {
        patch.originals.append(involved[position]);
        patch.offsets.append(m_offsets[involved[position]]);
    }
    return patch;
}

void Draft::mend(const Patch& patch, const Offsets& offsets) {
    std::vector<std::size_t> changed;
    for (const PieceId id : offsets.ids()) {
        if (std::exchange(m_offsets[patch.originals[id]], offsets[id]) != offsets[id])
            changed.push_back(indexOf(patch.originals[id]) / chunkSize);
    }
    changed.erase(std::ranges::unique(changed).begin(), changed.end());
    for (const std::size_t chunk : changed) survey(chunk);
}

Finding Mender::advance(const Standing& standing, Meter& meter) {
    if (!m_draft || m_draft->height() > standing.height) m_draft.emplace(m_packing, standing.best);
    meter.spend(5 * std::ssize(m_packing.pieces));
    while (meter.allowsMore() && m_draft->height() > standing.goal && mend(*m_draft, standing.goal, meter)) {
    }
    Finding finding;
    if (m_draft->height() < standing.height) finding.offer(m_packing, standing, m_draft->offsets());
    return finding;
}

Sections Mender::runAround(std::uint32_t centre, double pieces) const {
    const double share = std::min(pieces / static_cast<double>(m_packing.pieces.size()), 1.0);
    const auto radius = static_cast<std::uint32_t>(share * m_packing.sectionCount / 2);
    return {centre - std::min(centre, radius), centre + radius + 1};
}

}  // namespace stowage::search
