#pragma once

#include "core/plan/plan.h"

#include <functional>

namespace stowage {

// A run [begin, end) of sections. A section is a stretch of time with one maximal set of live blocks; two blocks
// conflict exactly when they share a section.
struct Sections {
    std::uint32_t begin = 0;
    std::uint32_t end = 0;

    bool overlaps(Sections other) const { return begin < other.end && other.begin < end; }
    bool operator==(const Sections&) const = default;
};

// The smallest run that holds both. An empty run holds nothing.
inline Sections hull(Sections a, Sections b) {
    if (a.begin >= a.end) return b;
    return b.begin >= b.end ? a : Sections{std::min(a.begin, b.begin), std::max(a.end, b.end)};
}

enum class PieceId : std::uint32_t {};

struct Piece {
    Bytes size = 0;  // Rounded, and above 0.
    Bytes alignment = 1;
    std::optional<Bytes> pin;
    Sections sections;
    BlockId block{};
};

// The blocks of one pool that take room, in declaration order, with time reduced to sections.
struct Packing {
    IdVector<PieceId, Piece> pieces;
    std::uint32_t sectionCount = 0;
};

using Offsets = IdVector<PieceId, Bytes>;

// Blocks of size 0 are passed over.
Packing makePacking(const Problem& problem, std::span<const BlockId> blocks);

// One for each of Problem::pools.
std::vector<Packing> packingsByPool(const Problem& problem);

Bytes heightOf(const Packing& packing, const Offsets& offsets);

// One arena a pool. The two lists run parallel to Problem::pools.
Plan assemblePlan(const Problem& problem, std::span<const Packing> packings, std::span<const Offsets> offsets);

Result<Plan> planEachPool(const Problem& problem, const std::function<Result<Offsets>(const Packing&)>& pack);

// The pinned pieces at their pins and all others at 0.
Offsets pinnedOffsets(const Packing& packing);

// The top of the highest pin.
Bytes pinnedHeight(const Packing& packing);

}  // namespace stowage
