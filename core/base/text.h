#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace stowage {

// Removes ASCII white space and no-break spaces from both ends.
std::string_view trimmed(std::string_view text);

// Replaces each invalid sequence with U+FFFD.
std::string toValidUtf8(std::string_view bytes);

std::string lowerCased(std::string_view text);

// "1,234,567".
std::string groupDigits(std::int64_t number);

// "1 tensor", "1,024 tensors".
std::string counted(std::size_t count, std::string_view noun);

// Makes a user's text safe for one line of a terminal or a figure: control characters become U+FFFD.
std::string printable(std::string_view text);

// Prepares a user's text for a message: printable, shortened and in single quotes.
std::string inQuotes(std::string_view text);

// "a", "a and b", "a, b and c"; beyond `most` entries, "a, b and 7 more".
std::string listed(std::span<const std::string> entries, std::string_view conjunction = "and", std::size_t most = 12);

// Lists names as `listed` does, after passing each through `inQuotes`.
std::string listedInQuotes(std::span<const std::string> names, std::size_t most = 12);

// Returns the part of a list that a report has room for.
auto firstFew(const auto& list, std::size_t most) {
    return std::span(list).first(std::min(list.size(), most));
}

}  // namespace stowage
