#pragma once

#include "core/verify/solution.h"

namespace stowage {

// The verdict on a solution in one or two sentences, in the words of its kind of document.
struct Headline {
    enum class Tone : std::uint8_t { Plain, Good, Bad };

    std::string text;
    Tone tone = Tone::Plain;
};

Headline headlineOf(const Solution& solution);

}  // namespace stowage
