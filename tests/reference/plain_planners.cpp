#include "tests/reference/plain_planners.h"

#include <functional>

namespace stowage::test {
namespace {

struct Placed {
    Lifetime life;
    Bytes begin = 0;
    Bytes end = 0;
};

std::array<std::int64_t, 3> sortKey(const Problem& problem, const Block& block, std::string_view planner) {
    if (planner == "openvino") return {-block.size, block.life.first, block.life.last};
    if (planner == "tflm") return {-block.size, -static_cast<std::int64_t>(block.owner)};
    if (planner == "xnnpack") return {-block.size};
    Step fullest = block.life.first;
    for (Step step = fullest; step <= block.life.last; ++step) {
        if (problem.live.at(step) > problem.live.at(fullest)) fullest = step;
    }
    return {-problem.live.at(fullest), fullest, -block.size};
}

Bytes findOffset(const Block& block, std::vector<Placed>& neighbours, std::string_view planner) {
    const bool lowest = planner == "openvino" || planner == "tflm";
    std::ranges::sort(neighbours, {}, &Placed::begin);
    std::optional<std::pair<Bytes, Bytes>> best;  // The gap's size, and its start.
    Bytes top = 0;
    for (const Placed& neighbour : neighbours) {
        const bool fits = alignUp(top, block.alignment) + block.size <= neighbour.begin;
        const std::pair gap(lowest ? 0 : neighbour.begin - top, top);
        if (fits && (top > 0 || planner != "xnnpack")) best = std::min(gap, best.value_or(gap));
        top = std::max(top, neighbour.end);
    }
    return alignUp(best ? best->second : top, block.alignment);
}

}  // namespace

std::vector<Bytes> planPlainly(const Problem& problem, std::string_view planner) {
    std::vector<std::tuple<bool, std::array<std::int64_t, 3>, BlockId>> order;
    for (const BlockId id : problem.blocks.ids()) {
        const Block& block = problem.blocks[id];
        if (block.size > 0) order.emplace_back(!block.pin, sortKey(problem, block, planner), id);
    }
    std::ranges::sort(order);
    std::vector<Bytes> offsets(problem.blocks.size());
    std::vector<Placed> placed;
    std::vector<Placed> neighbours;
    for (const auto& [unpinned, key, id] : order) {
        const Block& block = problem.blocks[id];
        neighbours.clear();
        for (const Placed& other : placed) {
            // The overlap test is one predictable comparison, so that this is a fair baseline for speed.
            if (std::max(other.life.first, block.life.first) <= std::min(other.life.last, block.life.last))
                neighbours.push_back(other);
        }
        const Bytes offset = unpinned ? findOffset(block, neighbours, planner) : *block.pin;
        offsets[indexOf(id)] = offset;
        placed.push_back({block.life, offset, offset + block.size});
    }
    return offsets;
}

Bytes leastHeight(const Problem& problem) {
    std::vector<Block> placed;
    std::vector<Block> waiting;
    for (const Block& block : problem.blocks) (block.pin ? placed : waiting).push_back(block);
    Bytes least = maxBytes;
    const std::function<void(std::size_t, Bytes)> placeFrom = [&](std::size_t first, Bytes height) {
        if (height >= least) return;
        if (first == waiting.size()) least = height;
        for (std::size_t next = first; next < waiting.size(); ++next) {
            std::swap(waiting[first], waiting[next]);
            Block block = waiting[first];
            const auto collides = [&](const Block& other) {
                return other.life.overlaps(block.life) && *other.pin < *block.pin + block.size &&
                       *block.pin < *other.pin + other.size;
            };
            block.pin = 0;  // Here a block's pin holds the offset that is being tried.
            while (std::ranges::any_of(placed, collides)) *block.pin += block.alignment;
            placed.push_back(block);
            placeFrom(first + 1, std::max(height, *block.pin + block.size));
            placed.pop_back();
            std::swap(waiting[first], waiting[next]);
        }
    };
    Bytes pinned = 0;
    for (const Block& block : placed) pinned = std::max(pinned, *block.pin + block.size);
    placeFrom(0, pinned);
    return least;
}

}  // namespace stowage::test
