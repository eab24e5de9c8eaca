#include "core/plan/search/skyline.h"

#include <queue>

namespace stowage::search {
namespace {

struct Segment {
    SectionRange sections;
    Bytes height = 0;
};

// The skyline of the pinned pieces, listed from the last section to the first.
std::vector<Segment> skylineOfPins(const Packing& packing) {
    std::vector<const Piece*> pins;
    for (const Piece& piece : packing.pieces) {
        if (piece.pin) pins.push_back(&piece);
    }
    std::ranges::sort(pins, {}, [](const Piece* pin) { return pin->sections.end; });
    std::priority_queue<std::pair<Bytes, std::uint32_t>> tops;  // Each pinned piece's top and first section.
    tops.emplace(0, 0);
    std::vector<Segment> segments;
    for (std::uint32_t end = packing.sectionCount; end > 0;) {
        for (; !pins.empty() && pins.back()->sections.end == end; pins.pop_back())
            tops.emplace(*pins.back()->pin + pins.back()->size, pins.back()->sections.begin);
        while (tops.top().second >= end) tops.pop();
        const std::uint32_t begin = std::max(tops.top().second, pins.empty() ? 0 : pins.back()->sections.end);
        segments.push_back({{begin, end}, tops.top().first});
        end = begin;
    }
    return segments;
}

}  // namespace

// What a valley takes does not depend on the others, so they are filled as a cursor meets them, and need no heap.
std::optional<Offsets> packBySkyline(const Packing& packing, const PieceTree& tree, std::span<const float> priorities,
                                     WorkBudget& budget) {
    constexpr Segment wall{.height = std::numeric_limits<Bytes>::max()};
    Offsets offsets = pinnedOffsets(packing);
    PieceTree::Picker picker(tree, priorities);
    std::vector<Segment> left{wall};  // On both sides, the segment nearest to the cursor comes last.
    std::vector<Segment> right = skylineOfPins(packing);
    right.insert(right.begin(), wall);
    const auto pop = [](std::vector<Segment>& side) {
        const Segment segment = side.back();
        side.pop_back();
        return segment;
    };
    Work counted = 0;
    for (Segment here = pop(right); !picker.isEmpty();) {
        if (left.back().height == here.height) here.sections.begin = pop(left).sections.begin;
        while (right.back().height == here.height) here.sections.end = pop(right).sections.end;
        if (left.back().height < here.height) {
            right.push_back(here);
            here = pop(left);
        } else if (right.back().height < here.height) {
            left.push_back(here);
            here = pop(right);
        } else if (const auto id = picker.take(here.sections)) {
            const Piece& piece = packing.pieces[*id];
            offsets[*id] = alignUp(here.height, piece.alignment);
            if (here.sections.begin < piece.sections.begin)
                left.push_back({{here.sections.begin, piece.sections.begin}, here.height});
            if (piece.sections.end < here.sections.end)
                right.push_back({{piece.sections.end, here.sections.end}, here.height});
            here = {piece.sections, offsets[*id] + piece.size};
            budget.spend(picker.work() - counted + 60);
            counted = picker.work();
            if (budget.isInterrupted()) return std::nullopt;
        } else {
            here.height = std::min(left.back().height, right.back().height);
        }
    }
    return offsets;
}

}  // namespace stowage::search
