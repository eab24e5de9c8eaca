#pragma once

#include "core/verify/solution.h"

namespace stowage::ui {

// A stretch of a target's arena above the head.
struct TailBand {
    std::optional<TailUse> use;  // Empty for the room that only loading needs.
    Bytes offset = 0;
    Bytes size = 0;

    std::string_view title() const { return use ? tailUseTitles[*use] : "room for loading"; }
};

// Returns the bands from the lowest up. There are none unless the model loads on a target.
std::vector<TailBand> tailBandsOf(const Solution& solution);

// Says in a sentence what a band holds.
std::string_view meaningOf(const TailBand& band);

}  // namespace stowage::ui
