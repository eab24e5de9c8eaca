#include "core/plan/search/chain_candidates.h"

namespace stowage::search {
namespace {

bool canBeStacked(const Piece& piece) {
    return !piece.pin && piece.size % piece.alignment == 0;
}

// Pieces can have one lifetime by chance, so a part of their stack may be what fits another.
std::vector<Stack> withParts(const Packing& packing, std::span<const Stack> wholeStacks) {
    constexpr std::uint32_t mostMembers = 8;
    std::vector<Stack> stacks(wholeStacks.begin(), wholeStacks.end());
    for (const Stack& whole : wholeStacks) {
        const std::uint32_t count = whole.end - whole.begin;
        if (count == 1 || count > mostMembers) continue;
        for (std::uint32_t index = whole.begin; index < whole.end; ++index) {
            const auto id = static_cast<PieceId>(index);
            const Bytes size = packing.pieces[id].size;
            stacks.push_back({whole.sections, size, whole.begin, whole.end, Stack::Members::Only, id});
            if (count > 2)
                stacks.push_back(
                    {whole.sections, whole.size - size, whole.begin, whole.end, Stack::Members::AllBut, id});
        }
    }
    return stacks;
}

// The whole stacks that meet where one section ends and the next begins.
struct Boundary {
    double ending = 0;
    double beginning = 0;
    Bytes smallest = maxBytes;
};

std::vector<Boundary> boundariesOf(const Packing& packing, std::span<const Stack> wholeStacks) {
    std::vector<Boundary> boundaries(packing.sectionCount + 1);
    for (const Stack& stack : wholeStacks) {
        ++boundaries[stack.sections.begin].beginning;
        ++boundaries[stack.sections.end].ending;
        for (const std::uint32_t side : {stack.sections.begin, stack.sections.end})
            boundaries[side].smallest = std::min(boundaries[side].smallest, stack.size);
    }
    return boundaries;
}

double mismatchOf(const Stack& first, const Stack& second) {
    const auto [smaller, larger] = std::minmax(first.size, second.size);
    return static_cast<double>(larger - smaller) / static_cast<double>(larger);
}

// Returns a number that grows with the odds that two stacks match only by chance. The factors are rough, and were
// chosen on tilings whose true merges are known.
double doubtOf(const Stack& first, const Stack& second, const Boundary& boundary, double tolerance) {
    constexpr double perPart = 10;
    constexpr double ifUneven = 3;
    constexpr double ifSliverMeets = 300;
    const int parts = (first.members == Stack::Members::All ? 0 : 1) + (second.members == Stack::Members::All ? 0 : 1);
    const double alternatives = boundary.ending * boundary.beginning - 1 + parts;
    if (alternatives == 0 || (parts == 0 && first.size == second.size)) return 0;
    double doubt = std::sqrt(alternatives) * std::pow(perPart, parts);
    if (tolerance > 0) doubt *= 1 + std::pow(2 * mismatchOf(first, second) / tolerance, 4);
    // With more stacks on one side, some of them would be left without a partner.
    if (boundary.ending != boundary.beginning) doubt *= ifUneven;
    // A stack so thin that the tolerance hides it may belong to one of the two, and has only not joined it yet.
    if (static_cast<double>(boundary.smallest) < tolerance * static_cast<double>(first.size + second.size) * 2 / 3)
        doubt *= ifSliverMeets;
    return doubt;
}

}  // namespace

std::vector<Stack> wholeStacksOf(const Packing& packing) {
    std::vector<Stack> stacks;
    for (std::uint32_t index = 0; index < packing.pieces.size(); ++index) {
        const Piece& piece = packing.pieces.at(index);
        if (!canBeStacked(piece)) continue;
        const bool continues = !stacks.empty() && stacks.back().end == index &&
                               stacks.back().sections == piece.sections &&
                               packing.pieces.at(index - 1).alignment == piece.alignment;
        if (!continues) stacks.push_back({.sections = piece.sections, .begin = index});
        stacks.back().size += piece.size;
        stacks.back().end = index + 1;
    }
    return stacks;
}

// Pairs each stack with those of the nearest sizes that begin where it ends.
std::vector<ChainCandidate> findChainCandidates(const Packing& packing, double tolerance, Rng& rng) {
    constexpr double noise = 0.15;
    const std::vector<Stack> wholeStacks = wholeStacksOf(packing);
    const std::vector<Boundary> boundaries = boundariesOf(packing, wholeStacks);
    const auto keyOf = [](const Stack& stack) { return std::pair(stack.sections.begin, stack.size); };
    std::vector<Stack> stacks = withParts(packing, wholeStacks);
    std::ranges::stable_sort(stacks, {}, keyOf);

    std::vector<ChainCandidate> candidates;
    const auto consider = [&](const Stack& first, const Stack& second) {
        if (second.sections.begin != first.sections.end || mismatchOf(first, second) > tolerance) return;
        if (packing.pieces.at(first.begin).alignment != packing.pieces.at(second.begin).alignment) return;
        const double doubt = doubtOf(first, second, boundaries[first.sections.end], tolerance);
        candidates.push_back({doubt * std::exp(noise * rng.normal()), first, second});
    };
    for (const Stack& first : stacks) {
        const auto equal = std::ranges::equal_range(stacks, std::pair(first.sections.end, first.size), {}, keyOf);
        if (!equal.empty()) {
            consider(first, equal[static_cast<std::ptrdiff_t>(rng.below(equal.size()))]);
            continue;
        }
        if (equal.end() != stacks.end()) consider(first, *equal.end());
        if (equal.begin() != stacks.begin()) consider(first, *std::prev(equal.begin()));
    }
    return candidates;
}

}  // namespace stowage::search
