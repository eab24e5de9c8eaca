#pragma once

#include "core/plan/search/pinned_ranges.h"
#include "core/plan/search/work_budget.h"

#include <ranges>

namespace stowage::search {

// The state of the exact search: a packing that is built from the bottom up, so that every unplaced piece will lie
// above the placed ones that are live with it. It maintains each unplaced piece's minimum offset and each section's
// floor, and records every change on a trail for backtracking.
class PartialPacking {
public:
    // An unpinned piece's position among the unpinned pieces.
    using Index = std::uint32_t;

    // The minimum offset of a placed piece, and the floor of a section without unplaced pieces.
    static constexpr Bytes none = openEnd;

    // The unpinned pieces must be sorted by their first sections.
    explicit PartialPacking(const Packing& packing);

    // The cost of the constructor, in units of work and roughly in bytes of memory.
    static Work costOf(const Packing& packing);

    // Unplaces every piece. Returns false if a piece or a section exceeds the capacity from the start.
    bool reset(Bytes capacity);

    Index size() const { return static_cast<Index>(m_pieces.size()); }
    const Piece& piece(Index index) const { return m_pieces[index]; }
    PieceId idOf(Index index) const { return m_ids[index]; }

    // Whether pieces can change places freely: there are no pins, and one alignment that divides every size.
    bool isUniform() const { return m_uniform; }

    // The offset at which the piece would rest on the placed pieces, and the lowest offset that it may still take. The
    // two differ once the piece has been postponed, since it must then lie on a piece that is still unplaced.
    Bytes restingOffset(Index index) const { return m_restingOffsets[index]; }
    Bytes minOffset(Index index) const { return m_minOffsets[index]; }

    // The floor is the least minimum offset in a section. The slack is the room above it that the unplaced pieces
    // leave.
    Bytes floor(std::uint32_t section) const { return m_floors[section]; }
    Bytes slack(std::uint32_t section) const;

    // Whether an unplaced piece lies in both this section and the next.
    bool isLinked(std::uint32_t section) const { return m_links[section] > 0; }

    auto startingIn(SectionRange range) const {
        return std::views::iota(m_firstStarting[range.begin], m_firstStarting[range.end]);
    }

    // A state to backtrack to.
    struct Checkpoint {
        std::size_t trail = 0;
        std::size_t placed = 0;
    };
    Checkpoint checkpoint() const { return {m_trail.size(), m_placed.size()}; }
    void backtrackTo(Checkpoint checkpoint);

    // Placing puts a piece at its minimum offset; postponing forbids it that offset. Both return the hull of the pieces
    // that they changed, which must be passed to propagate() next.
    SectionRange place(Index index);
    SectionRange postpone(Index index);

    // Brings the floors up to date. Returns a section whose pieces no longer fit, if there is one.
    std::optional<std::uint32_t> propagate(SectionRange changed);

    Work takeWork() { return std::exchange(m_work, 0); }

private:
    template <class Visit>
    void forEachNeighbour(Index index, Visit visit);
    std::span<const Index> covering(std::uint32_t section) const;
    void set(Bytes& slot, Bytes value);
    void updateLoads(Index index, int sign);  // The sign is 1 to count a piece as unplaced, and -1 to stop.

    std::vector<Piece> m_pieces;
    std::vector<PieceId> m_ids;
    std::vector<SectionRange> m_spans;  // A compact copy of the pieces' sections, for the hot loops.
    PinnedRanges m_pinned;
    bool m_uniform = true;
    std::vector<Index> m_firstStarting;      // The first piece to begin in or after each section.
    std::vector<std::size_t> m_coverStarts;  // Where each section's list begins in m_covers.
    std::vector<Index> m_covers;             // The pieces that are live in each section, one list after another.

    Bytes m_capacity = 0;
    std::vector<Bytes> m_restingOffsets;
    std::vector<Bytes> m_minOffsets;
    std::vector<Bytes> m_floors;
    std::vector<Bytes> m_loads;                     // The unplaced bytes in each section.
    std::vector<Bytes> m_usableBytes;               // Each section's capacity, less the pinned bytes below it.
    std::vector<int> m_links;                       // How many unplaced pieces go on from each section to the next.
    std::optional<std::uint32_t> m_overflow;        // A section of a piece that has been pushed over the capacity.
    std::vector<std::pair<Bytes*, Bytes>> m_trail;  // Each changed value's address and what it was before.
    std::vector<Index> m_placed;
    Work m_work = 0;
};

}  // namespace stowage::search
