#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace stowage::ui {

// A model has hundreds of modules, and a legend room for a few. This gives each module the name of its group, in the
// finest grouping where the `most` largest groups hold nearly all. Groups are made by merging numbered repeats, as in
// "layer.*.attention", and by cutting paths short. A module counts as often as it is listed.
std::vector<std::string> groupModules(std::span<const std::string_view> modules, std::size_t most);

// The fewest last parts of a path that hold a letter and end none of the others: "mlp" of "model.layers.*.mlp".
std::string_view tellingTail(std::string_view path, std::span<const std::string_view> paths);

}  // namespace stowage::ui
