#include "core/base/text.h"

#include <fmt/format.h>
#include <utf8.h>

#include <algorithm>
#include <vector>

namespace stowage {

std::string_view trimmed(std::string_view text) {
    constexpr std::string_view noBreakSpace = "\u00A0";
    const auto isSpace = [](char c) { return c == ' ' || (c >= '\t' && c <= '\r'); };
    while (!text.empty() && (isSpace(text.front()) || text.starts_with(noBreakSpace)))
        text.remove_prefix(isSpace(text.front()) ? 1 : noBreakSpace.size());
    while (!text.empty() && (isSpace(text.back()) || text.ends_with(noBreakSpace)))
        text.remove_suffix(isSpace(text.back()) ? 1 : noBreakSpace.size());
    return text;
}

std::string toValidUtf8(std::string_view bytes) {
    return utf8::replace_invalid(bytes);
}

std::string lowerCased(std::string_view text) {
    std::string lower(text);
    for (char& c : lower) {
        if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
    }
    return lower;
}

std::string groupDigits(std::int64_t number) {
    std::string digits = std::to_string(number);
    const std::size_t signLength = number < 0 ? 1 : 0;
    for (std::size_t end = digits.size(); end > signLength + 3; end -= 3) digits.insert(end - 3, 1, ',');
    return digits;
}

std::string counted(std::size_t count, std::string_view noun) {
    return fmt::format("{} {}{}", groupDigits(static_cast<std::int64_t>(count)), noun, count == 1 ? "" : "s");
}

std::string printable(std::string_view text) {
    if (std::ranges::all_of(text, [](char c) { return c >= ' ' && c <= '~'; })) return std::string(text);
    std::u32string points = utf8::utf8to32(toValidUtf8(text));
    const auto isControl = [](char32_t c) { return c < 0x20 || (c >= 0x7F && c < 0xA0) || c == 0xFFFE || c == 0xFFFF; };
    std::ranges::replace_if(points, isControl, U'\uFFFD');
    return utf8::utf32to8(points);
}

std::string inQuotes(std::string_view text) {
    constexpr std::size_t longest = 120;
    if (text.size() <= longest) return fmt::format("'{}'", printable(text));
    std::size_t cut = longest;
    const auto isInsideCharacter = [](unsigned char byte) { return (byte & 0xC0U) == 0x80U; };
    while (cut > 0 && isInsideCharacter(text[cut])) --cut;
    return fmt::format("'{}…'", printable(text.substr(0, cut)));
}

std::string listed(std::span<const std::string> entries, std::string_view conjunction, std::size_t most) {
    const std::size_t shown = std::min(entries.size(), most);
    std::string list;
    for (std::size_t i = 0; i < shown; ++i) {
        if (i > 0) list += i + 1 == entries.size() ? fmt::format(" {} ", conjunction) : ", ";
        list += entries[i];
    }
    if (shown < entries.size())
        list += fmt::format(" {} {} more", conjunction, groupDigits(static_cast<std::int64_t>(entries.size() - shown)));
    return list;
}

std::string listedInQuotes(std::span<const std::string> names, std::size_t most) {
    std::vector<std::string> quoted(names.size());
    std::ranges::transform(names, quoted.begin(), inQuotes);
    return listed(quoted, "and", most);
}

}  // namespace stowage
