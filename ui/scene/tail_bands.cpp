#include "ui/scene/tail_bands.h"

#include "core/verify/runtime_claims.h"

#include <ranges>

namespace stowage::ui {

// The tail hangs from the top of the arena, with what is taken first on top. So any room to spare lies below it.
std::vector<TailBand> tailBandsOf(const Solution& solution) {
    const RuntimeNeeds* needs = wholeArenaOf(solution.problem());
    if (!needs) return {};
    const Bytes head = solution.total();
    const TailBytes tail = needs->tail();
    std::vector<TailBand> bands;
    if (const Bytes room = loadingRoomOf(*needs, head); room > 0) bands.push_back({std::nullopt, head, room});
    Bytes offset = needs->arenaFor(head) - tail.total();
    for (const TailUse use : tailUses | std::views::reverse) {
        if (tail[use] > 0) bands.push_back({use, offset, tail[use]});
        offset += tail[use];
    }
    return bands;
}

std::string_view meaningOf(const TailBand& band) {
    constexpr Keywords<TailUse, 4> meanings{{
        "The runtime's own objects, and each operator's options and fixed data.",
        "Multipliers, shifts and sums of weights, one for each channel of an operator.",
        "Lookup tables and transposed copies that kernels keep.",
        "State that lasts from one run to the next.",
    }};
    return band.use ? meanings[*band.use]
                    : "AllocateTensors() needs this for a moment. arena_used_bytes() does not count it.";
}

}  // namespace stowage::ui
