#pragma once

#include "core/lower/problem.h"

// Nothing in this folder uses Qt: it decides what is drawn where, and ui/canvas draws it.
namespace stowage::ui {

enum class ColourBy : std::uint8_t { OpType, Size, Lifetime, Module, Source };
inline constexpr Keywords<ColourBy, 5> colourByTitles{{"operator", "size", "lifetime", "module", "source line"}};

// A colour of the theme.
struct Swatch {
    enum class Scale : std::uint8_t { Categories, Ramp, Free, Other };

    Scale scale = Scale::Other;
    std::uint8_t index = 0;

    bool operator==(const Swatch&) const = default;
};

inline constexpr std::size_t categoryCount = 8;
inline constexpr std::size_t rampLength = 6;

struct LegendEntry {
    std::string label;
    Swatch swatch;
};

// A colouring depends only on the problem, so boxes keep their colours from one planner to the next.
struct Colouring {
    ColourBy wanted{};
    ColourBy by{};                  // This is `wanted` if that is offered, and otherwise the first that is.
    std::vector<ColourBy> offered;  // The choices that would tell this problem's tensors apart.
    std::vector<LegendEntry> legend;
    IdVector<ItemId, std::uint8_t> entries;  // Each item's position in the legend.
};

Colouring colourItems(const Problem& problem, ColourBy wanted);

}  // namespace stowage::ui
