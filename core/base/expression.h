#pragma once

#include "core/base/result.h"

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

// Whole-number arithmetic on names, as exporters write symbolic dimensions: "past + seq", "(width//16)", "Max(1, n)".
// There are + - * % ** and brackets; // and floor(a/b) round down; ceiling, min, max and mod are functions.
namespace stowage {

using NameLookup = std::function<std::optional<std::int64_t>(std::string_view)>;

// Fails on bad syntax, a name without a value, a result that is not whole, and overflow.
Result<std::int64_t> evaluate(std::string_view expression, const NameLookup& lookup);

// Returns the names in order of use, with repeats, or nothing if the text is not an expression.
std::optional<std::vector<std::string>> namesIn(std::string_view expression);

}  // namespace stowage
