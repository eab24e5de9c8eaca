#pragma once

#include "core/lower/problem.h"
#include "ui/scene/module_groups.h"

#include <map>

// Nothing in this folder uses Qt: it decides what is drawn where, and ui/canvas draws it.
namespace stowage::ui {

enum class ColourBy : std::uint8_t { OpType, Size, Lifetime, Module, Source, Name, Category };
inline constexpr Keywords<ColourBy, 7> colourByTitles{
    {"operator", "size", "lifetime", "module", "source line", "name", "category"}};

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

// The classes of size or lifetime, given by the bit widths of the least and the most amount.
struct AmountRange {
    int leastBits = 0;
    int mostBits = 0;
};

// What the colours stand for in one document. Each colouring passes this on to the next, which may give out colours
// that are still free but never takes one back. A tensor thus keeps its colour through edits and other planners.
struct ColourKey {
    std::map<ColourBy, std::vector<std::string>> categories;  // A category's position is its colour.
    std::map<ColourBy, AmountRange> ranges;
    std::optional<ModuleGrouping> modules;
};

struct Colouring {
    ColourBy wanted{};
    ColourBy by{};                  // This is `wanted` if that is offered, and otherwise the first that is.
    std::vector<ColourBy> offered;  // The choices that would tell this problem's tensors apart.
    std::vector<LegendEntry> legend;
    IdVector<ItemId, std::uint8_t> entries;  // Each item's position in the legend.
    ColourKey key;

    // Colours that go by name only tell neighbours apart, so there is nothing to explain.
    bool showsLegend() const { return by != ColourBy::Name; }
};

Colouring colourItems(const Problem& problem, ColourBy wanted, ColourKey key = {});

}  // namespace stowage::ui
