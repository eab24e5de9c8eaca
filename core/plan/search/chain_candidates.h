#pragma once

#include "core/base/rng.h"
#include "core/plan/packing.h"

namespace stowage::search {

// Some of the pieces that have one lifetime, taken as a stack.
struct Stack {
    enum class Members : std::uint8_t { All, Only, AllBut };

    SectionRange sections;
    Bytes size = 0;
    std::uint32_t begin = 0;  // The pieces of this lifetime have the ids from `begin` up to `end`.
    std::uint32_t end = 0;
    Members members = Members::All;
    PieceId named{};  // The piece that `Only` and `AllBut` refer to.

    bool contains(PieceId id) const { return members == Members::All || (id == named) == (members == Members::Only); }
};

// Two stacks that could be one rectangle, since the second can take the bytes of the first, which has just ended.
struct ChainCandidate {
    double doubt = 0;  // It is 0 if the match is exact, or if there is no alternative to it.
    Stack first;
    Stack second;

    // The sizes identify the candidate in another attempt, where the pieces have other ids.
    using Key = std::pair<Bytes, Bytes>;
    Key key() const { return {first.size, second.size}; }
};

// The pieces must be sorted by their sections. Sizes match if they differ by at most the share `tolerance`. O(n log n).
std::vector<ChainCandidate> findChainCandidates(const Packing& packing, double tolerance, Rng& rng);

// Returns each run of pieces that have one lifetime and can lie on top of each other. Pinned pieces are in none.
std::vector<Stack> wholeStacksOf(const Packing& packing);

}  // namespace stowage::search
