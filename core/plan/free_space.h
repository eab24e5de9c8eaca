#pragma once

#include "core/plan/free_rect_index.h"
#include "core/plan/section_loads.h"

namespace stowage {

// The free part of the plane of sections and bytes, cut into O(n) rectangles wherever a gap changes. It finds a piece's
// gap without passing the pieces below it, so its speed does not depend on how many pieces are live at once.
//
// Every gap that a piece could take lies within one rectangle of any of its sections. A search therefore starts from
// the rectangles of the piece's fullest section, which are the fewest, and follows them to both ends of the piece.
class FreeSpace {
public:
    // The bytes of a piece that has been placed already. Such pieces may overlap.
    struct Obstacle {
        Range bytes;
        SectionRange sections;
    };

    FreeSpace(const Packing& packing, Fit fit, std::vector<Obstacle> obstacles);

    // Takes the bytes that chooseOffset would choose, and returns their offset.
    Bytes place(const Piece& piece);

    // How many rectangles have been looked at or changed so far.
    std::int64_t work() const { return m_work; }

private:
    struct Choice {
        GapRank rank = worstRank;
        Range gap;
        FreeRectId start{};  // The rectangle that holds the gap in the section where the search began.
    };

    // A part of a gap that is free from the start of a search as far as the rectangle `reached`.
    struct Branch {
        Range gap;
        FreeRectId reached{};
    };

    // The rectangles that begin or end between two sections, from the bottom up.
    struct Boundary {
        std::vector<FreeRectId> beginning;
        std::vector<FreeRectId> ending;
    };

    Choice choose(const Piece& piece);
    void considerGapsIn(FreeRectId start, const Piece& piece, Choice& best);
    void take(FreeRectId start, Range bytes, SectionRange sections);
    void add(const FreeRect& rect);
    void remove(FreeRectId id);

    // Returns the first rectangle of a boundary's list that ends above `offset`.
    std::vector<FreeRectId>::const_iterator firstAbove(const std::vector<FreeRectId>& list, Bytes offset) const;

    Fit m_fit;
    SectionLoads m_loads;
    FreeRectIndex m_rects;
    std::vector<Boundary> m_boundaries;  // Boundary i comes just before section i.
    std::vector<Branch> m_branches;
    std::int64_t m_work = 0;
};

}  // namespace stowage
