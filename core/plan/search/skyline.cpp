#include "core/plan/search/skyline.h"

#include <queue>

namespace stowage::search {
namespace {

struct Ledge {
    Sections sections;
    Bytes height = 0;
};

// From the last section to the first.
std::vector<Ledge> ledgesOverPins(const Packing& packing) {
    std::vector<const Piece*> pins;
    for (const Piece& piece : packing.pieces) {
        if (piece.pin) pins.push_back(&piece);
    }
    std::ranges::sort(pins, {}, [](const Piece* pin) { return pin->sections.end; });
    std::priority_queue<std::pair<Bytes, std::uint32_t>> tops;  // With the first section of each.
    tops.emplace(0, 0);
    std::vector<Ledge> ledges;
    for (std::uint32_t end = packing.sectionCount; end > 0;) {
        for (; !pins.empty() && pins.back()->sections.end == end; pins.pop_back())
            tops.emplace(*pins.back()->pin + pins.back()->size, pins.back()->sections.begin);
        while (tops.top().second >= end) tops.pop();
        const std::uint32_t begin = std::max(tops.top().second, pins.empty() ? 0 : pins.back()->sections.end);
        ledges.push_back({{begin, std::exchange(end, begin)}, tops.top().first});
    }
    return ledges;
}

}  // namespace

// What a valley takes does not depend on the others, so they are filled as a cursor meets them, and need no heap.
std::optional<Offsets> packBySkyline(const Packing& packing, const PieceTree& tree, std::span<const float> priorities,
                                     Meter& meter) {
    constexpr Ledge wall{.height = std::numeric_limits<Bytes>::max()};
    Offsets offsets = pinnedOffsets(packing);
    PieceTree::Picker picker(tree, priorities);
    std::vector<Ledge> left{wall};  // Nearest to the cursor last, on both sides.
    std::vector<Ledge> right = ledgesOverPins(packing);
    right.insert(right.begin(), wall);
    const auto pop = [](std::vector<Ledge>& side) {
        const Ledge ledge = side.back();
        side.pop_back();
        return ledge;
    };
    Work counted = 0;
    for (Ledge here = pop(right); !picker.isEmpty();) {
        if (left.back().height == here.height) here.sections.begin = pop(left).sections.begin;
        while (right.back().height == here.height) here.sections.end = pop(right).sections.end;
        if (left.back().height < here.height) {
            right.push_back(std::exchange(here, pop(left)));
        } else if (right.back().height < here.height) {
            left.push_back(std::exchange(here, pop(right)));
        } else if (const auto id = picker.take(here.sections)) {
            const Piece& piece = packing.pieces[*id];
            offsets[*id] = alignUp(here.height, piece.alignment);
            if (here.sections.begin < piece.sections.begin)
                left.push_back({{here.sections.begin, piece.sections.begin}, here.height});
            if (piece.sections.end < here.sections.end)
                right.push_back({{piece.sections.end, here.sections.end}, here.height});
            here = {piece.sections, offsets[*id] + piece.size};
            meter.spend(picker.work() - std::exchange(counted, picker.work()) + 60);
            if (meter.isInterrupted()) return std::nullopt;
        } else {
            here.height = std::min(left.back().height, right.back().height);
        }
    }
    return offsets;
}

}  // namespace stowage::search
