#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace stowage::ui {

// A model has hundreds of modules, and a legend has room for a few. This returns the name of each module's group, in
// the finest grouping where the `most` largest groups hold nearly all modules. Groups are made by merging numbered
// repeats, as in "layer.*.attention", and by shortening paths. A module counts as often as it is listed.
std::vector<std::string> groupModules(std::span<const std::string_view> modules, std::size_t most);

// The shortest suffix of whole parts that has a letter and ends no other path, such as "mlp" of "model.layers.*.mlp".
std::string_view uniqueSuffix(std::string_view path, std::span<const std::string_view> paths);

}  // namespace stowage::ui
