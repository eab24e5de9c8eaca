#pragma once

#include "core/plan/plan.h"

#include <functional>

namespace stowage {

// A range [begin, end) of sections. As in MiniMalloc, a section is a span of time with one maximal set of live blocks,
// so two blocks conflict exactly when they share a section.
struct SectionRange {
    std::uint32_t begin = 0;
    std::uint32_t end = 0;

    bool overlaps(SectionRange other) const { return begin < other.end && other.begin < end; }
    bool operator==(const SectionRange&) const = default;
};

// The smallest range that contains both. An empty range is ignored.
inline SectionRange hull(SectionRange a, SectionRange b) {
    if (a.begin >= a.end) return b;
    return b.begin >= b.end ? a : SectionRange{std::min(a.begin, b.begin), std::max(a.end, b.end)};
}

enum class PieceId : std::uint32_t {};

// A block as a rectangle to be packed: its sections are fixed, and its offset is to be chosen.
struct Piece {
    Bytes size = 0;  // The size is rounded, and above 0.
    Bytes alignment = 1;
    std::optional<Bytes> pin;
    SectionRange sections;
    BlockId block{};
};

// The blocks of one pool that take room, in declaration order, with time reduced to sections.
struct Packing {
    IdVector<PieceId, Piece> pieces;
    std::uint32_t sectionCount = 0;
};

using Offsets = IdVector<PieceId, Bytes>;

// Blocks of size 0 are left out.
Packing makePacking(const Problem& problem, std::span<const BlockId> blocks);

// Returns one packing for each of Problem::pools.
std::vector<Packing> packingsByPool(const Problem& problem);

// The top of the highest piece, which is the size of the arena.
Bytes heightOf(const Packing& packing, const Offsets& offsets);

// The bytes that are live in each section.
std::vector<Bytes> loadsOf(const Packing& packing);

// Makes a plan with one arena for each pool. Both lists run parallel to Problem::pools.
Plan assemblePlan(const Problem& problem, std::span<const Packing> packings, std::span<const Offsets> offsets);

Result<Plan> planEachPool(const Problem& problem, const std::function<Result<Offsets>(const Packing&)>& pack);

// Puts the pinned pieces at their pins, and all the others at 0.
Offsets pinnedOffsets(const Packing& packing);

// The top of the highest pinned piece.
Bytes pinnedHeight(const Packing& packing);

}  // namespace stowage
