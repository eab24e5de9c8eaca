#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace stowage::ui {

// Groups are made by merging numbered repeats, as in "layer.*.attention", and by shortening paths.
struct ModuleGrouping {
    std::size_t depth = 0;
    bool mergesRepeats = false;
};

// A model has hundreds of modules, and a legend has room for a few. This returns the finest grouping where the `most`
// largest groups hold nearly all modules. A module counts as often as it is listed.
ModuleGrouping finestGrouping(std::span<const std::string_view> modules, std::size_t most);
// Returns the name of each module's group.
std::vector<std::string> groupModules(std::span<const std::string_view> modules, ModuleGrouping grouping);

// The shortest suffix of whole parts that has a letter and ends no other path, such as "mlp" of "model.layers.*.mlp".
std::string_view uniqueSuffix(std::string_view path, std::span<const std::string_view> paths);

}  // namespace stowage::ui
