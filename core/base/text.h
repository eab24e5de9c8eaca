#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace stowage {

// Without ASCII white space or no-break spaces at either end.
std::string_view trimmed(std::string_view text);

std::string lowerCased(std::string_view text);

// "1,234,567".
std::string groupDigits(std::int64_t number);

// "1 tensor", "1,024 tensors".
std::string counted(std::size_t count, std::string_view noun);

// Users' text made safe for one line of a terminal or a figure: control characters become U+FFFD.
std::string printable(std::string_view text);

// Printable, shortened and in single quotes, for a message.
std::string inQuotes(std::string_view text);

// "a", "a and b", "a, b and c"; beyond `most` entries, "a, b and 7 more".
std::string listed(std::span<const std::string> entries, std::string_view conjunction = "and", std::size_t most = 12);

// The same for names, each as `inQuotes` gives it.
std::string listedInQuotes(std::span<const std::string> names, std::size_t most = 12);

}  // namespace stowage
