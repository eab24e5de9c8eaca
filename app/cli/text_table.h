#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace stowage {

using TextRow = std::vector<std::string>;

// Lines up the cells in indented columns. `alignment` has a '<' or a '>' for each.
std::string formatTable(const std::vector<TextRow>& rows, std::string_view alignment);

}  // namespace stowage
