#pragma once

#include "core/plan/search/effort.h"
#include "core/plan/search/obstacles.h"

#include <ranges>

namespace stowage::search {

// A packing that is built from the bottom up: how low each waiting piece can still go, kept current step by step and
// undone by a trail. Every waiting piece will lie above the placed pieces that it overlaps in time.
class Frontier {
public:
    using Index = std::uint32_t;  // Among the free pieces, in the order of their first sections.
    static constexpr Bytes gone = openEnd;

    // The free pieces must be in that order.
    explicit Frontier(const Packing& packing);

    // What building one costs, in units of work and roughly in bytes.
    static Work costOf(const Packing& packing);

    // Takes back everything. False if a piece or a section is over the capacity from the start.
    bool reset(Bytes capacity);

    Index size() const { return static_cast<Index>(m_pieces.size()); }
    const Piece& piece(Index index) const { return m_pieces[index]; }
    PieceId idOf(Index index) const { return m_ids[index]; }
    bool isPlain() const { return m_plain; }  // No pins and one alignment, so pieces can change places freely.

    // Where the piece would come to rest on what is placed, and the lowest that it may still go, or `gone`. They
    // differ once it has been refused its rest: it must then lie on a piece that is still waiting.
    Bytes rest(Index index) const { return m_rests[index]; }
    Bytes low(Index index) const { return m_lows[index]; }

    // The least `low` in a section, and the room that its waiting pieces leave.
    Bytes floor(std::uint32_t section) const { return m_floors[section]; }
    Bytes slack(std::uint32_t section) const;

    // Whether a waiting piece lies in this section and the next.
    bool isLinked(std::uint32_t section) const { return m_links[section] > 0; }

    auto startingIn(Sections run) const {
        return std::views::iota(m_firstStarting[run.begin], m_firstStarting[run.end]);
    }

    struct Mark {
        std::size_t trail = 0;
        std::size_t placed = 0;
    };
    Mark mark() const { return {m_trail.size(), m_placed.size()}; }
    void undo(Mark mark);

    // These two return the sections of all the pieces that they change. Call `settle` with those afterwards.
    Sections place(Index index);
    Sections refuse(Index index);

    // Brings the floors up to date. Returns a section whose pieces no longer fit, if there is one.
    std::optional<std::uint32_t> settle(Sections changed);

    Work takeWork() { return std::exchange(m_work, 0); }

private:
    template <class Visit>
    void forEachNeighbour(Index index, Visit visit);
    std::span<const Index> covering(std::uint32_t section) const;
    void set(Bytes& slot, Bytes value);
    void account(Index index, int sign);

    std::vector<Piece> m_pieces;
    std::vector<PieceId> m_ids;
    std::vector<Sections> m_spans;
    Obstacles m_obstacles;
    bool m_plain = true;
    std::vector<Index> m_firstStarting;  // By section, and then the count.
    std::vector<std::size_t> m_coverStarts;
    std::vector<Index> m_covers;

    Bytes m_capacity = 0;
    std::vector<Bytes> m_rests;
    std::vector<Bytes> m_lows;
    std::vector<Bytes> m_floors;
    std::vector<Bytes> m_loads;
    std::vector<Bytes> m_rooms;  // The capacity, less the pins below it.
    std::vector<int> m_links;
    std::optional<std::uint32_t> m_overflow;  // A section of a piece that has been pushed over the capacity.
    std::vector<std::pair<Bytes*, Bytes>> m_trail;
    std::vector<Index> m_placed;
    Work m_work = 0;
};

}  // namespace stowage::search
