#include "core/base/typed_number.h"

#include "core/base/checked.h"
#include "core/base/text.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <vector>

namespace stowage {
namespace {

constexpr std::string_view digits = "0123456789";

std::optional<std::int64_t> parseExactly(std::string_view text, int base) {
    std::int64_t value = 0;
    const char* end = std::to_address(text.end());
    const auto [stop, error] = std::from_chars(std::to_address(text.begin()), end, value, base);
    if (error != std::errc{} || stop != end) return std::nullopt;
    return value;
}

// A number as written: groups of digits with a mark between each two, then an exponent and whatever follows.
struct Numeral {
    bool negative = false;
    std::vector<std::string_view> groups;
    std::string marks;  // Each is '.', ',' or, for any kind of space or apostrophe, ' '.
    std::int64_t exponent = 0;
    std::string_view suffix;
};

std::string_view takeDigits(std::string_view& text) {
    const std::string_view group = text.substr(0, text.find_first_not_of(digits));
    text.remove_prefix(group.size());
    return group;
}

bool take(std::string_view& text, std::string_view prefix) {
    if (!text.starts_with(prefix)) return false;
    text.remove_prefix(prefix.size());
    return true;
}

std::optional<char> takeMark(std::string_view& text) {
    for (const std::string_view mark : {".", ",", " ", "'", "_", "\u2019", "\u00A0", "\u202F", "\u2009"}) {
        if (text.size() > mark.size() && isDigit(text[mark.size()]) && take(text, mark))
            return mark == "." || mark == "," ? mark.front() : ' ';
    }
    return std::nullopt;
}

Numeral scan(std::string_view text) {
    Numeral numeral;
    numeral.negative = !take(text, "+") && (take(text, "-") || take(text, "\u2212"));
    numeral.groups.push_back(takeDigits(text));
    while (const auto mark = takeMark(text)) {
        numeral.marks += *mark;
        numeral.groups.push_back(takeDigits(text));
    }
    if (std::string_view rest = text; take(rest, "e") || take(rest, "E")) {
        const bool negative = !take(rest, "+") && take(rest, "-");
        if (const auto exponent = parseExactly(takeDigits(rest), 10); exponent && *exponent < 1000) {
            numeral.exponent = negative ? -*exponent : *exponent;
            text = rest;
        }
    }
    numeral.suffix = trimmed(text);
    return numeral;
}

// Tells whether the last mark starts decimals rather than thousands. Returns nothing if both readings make sense.
std::optional<bool> endsInFraction(const Numeral& numeral, DecimalMark mark, Bytes unit) {
    if (numeral.marks.empty() || numeral.marks.back() == ' ') return false;
    if (numeral.marks.size() > 1) return numeral.marks.front() != numeral.marks.back();
    const std::string_view whole = numeral.groups.front();
    const bool couldBeGrouped = numeral.groups.back().size() == 3 && !whole.empty() && whole.size() <= 3 &&
                                whole.front() != '0' && numeral.exponent == 0;
    if (!couldBeGrouped) return true;
    const bool isPoint = numeral.marks.back() == '.';
    if (mark == DecimalMark::Likely && isPoint && unit == 1 && numeral.groups.back() == "000") return std::nullopt;
    if (mark != DecimalMark::Unknown) return isPoint != (mark == DecimalMark::Comma);
    const bool couldBeFraction = unit > 1 || numeral.groups.back() == "000";
    if (couldBeFraction) return std::nullopt;
    return false;
}

// Groups must have three digits, or two before the last three as in India, and the same mark throughout.
bool isWellGrouped(const Numeral& numeral, std::size_t wholeGroups) {
    if (wholeGroups == 1) return true;
    for (std::size_t i = 1; i < wholeGroups; ++i) {
        const std::size_t length = numeral.groups[i].size();
        const bool isIndianGroup = length == 2 && i + 1 < wholeGroups && numeral.marks.front() == ',';
        if ((length != 3 && !isIndianGroup) || numeral.marks[i - 1] != numeral.marks.front()) return false;
    }
    return !numeral.groups.front().empty() && numeral.groups.front().size() <= 3;
}

Failure tooLarge(std::string_view text) {
    return fail("{} is beyond the limit of 2^62", inQuotes(text));
}

// The digits are scaled as integers, so "0.1 GiB" does not depend on floating point.
Result<std::int64_t> evaluate(std::string_view text, const Numeral& numeral, DecimalMark mark, Bytes unit) {
    const auto fraction = endsInFraction(numeral, mark, unit);
    if (!fraction)
        return fail("{0} is ambiguous, since its mark may start thousands or decimals; write {1}{2} or {1}.{2}0",
                    inQuotes(text), numeral.groups.front(), numeral.groups.back());
    const std::size_t wholeGroups = numeral.groups.size() - (*fraction ? 1 : 0);
    if (!isWellGrouped(numeral, wholeGroups))
        return fail("{} is not a number: its digits are oddly grouped", inQuotes(text));

    std::string significant;
    for (const std::string_view group : numeral.groups) significant += group;
    std::int64_t exponent = numeral.exponent - (*fraction ? std::ssize(numeral.groups.back()) : 0);
    for (; significant.ends_with('0'); ++exponent) significant.pop_back();
    if (significant.empty()) return 0;
    const auto mantissa = parseExactly(significant, 10);
    if (!mantissa) return exponent < 0 ? fail("{} has too many digits", inQuotes(text)) : tooLarge(text);

    if (exponent < 0 && unit == 1) return fail("{} is not a whole number", inQuotes(text));
    // The decimals are multiplied by the unit one at a time, from the last, so that no product passes 64 bits.
    std::uint64_t whole = magnitude(*mantissa);
    std::uint64_t fromDecimals = 0;
    for (; exponent < 0; ++exponent, whole /= 10) fromDecimals = (whole % 10 * unit + fromDecimals + 9) / 10;
    auto value = checkedMultiply(static_cast<std::int64_t>(whole), unit);
    for (; exponent > 0 && value; --exponent) value = checkedMultiply(*value, 10);
    if (value) value = checkedAdd(*value, static_cast<std::int64_t>(fromDecimals));
    if (!value || *value > maxBytes) return tooLarge(text);
    return numeral.negative ? -*value : *value;
}

// Without `defaultUnit`, no unit may be written either.
Result<std::int64_t> parse(std::string_view text, DecimalMark mark, std::optional<Bytes> defaultUnit) {
    text = trimmed(text);
    const Bytes bareUnit = defaultUnit.value_or(1);
    const bool hexadecimal = (text.starts_with("0x") || text.starts_with("0X")) && !text.substr(2).starts_with('-');
    if (const auto plain = hexadecimal ? parseExactly(text.substr(2), 16) : parseExactly(text, 10)) {
        if (*plain > maxBytes / bareUnit || *plain < -maxBytes / bareUnit) return tooLarge(text);
        return *plain * bareUnit;
    }
    const Numeral numeral = scan(text);
    std::optional<Bytes> unit = bareUnit;
    if (!numeral.suffix.empty()) unit = defaultUnit ? parseUnit(numeral.suffix) : std::nullopt;
    if (unit && !numeral.groups.back().empty()) return evaluate(text, numeral, mark, *unit);
    if (defaultUnit) return fail("{} is not a size such as 4096, 4 KiB or 0x1000", inQuotes(text));
    return fail("{} is not a whole number", inQuotes(text));
}

}  // namespace

Result<std::int64_t> parseWholeNumber(std::string_view text, DecimalMark mark) {
    return parse(text, mark, std::nullopt);
}

Result<Bytes> parseSize(std::string_view text, DecimalMark mark, Bytes defaultUnit) {
    auto size = parse(text, mark, defaultUnit);
    if (size && *size < 0) return fail("{} is negative", inQuotes(trimmed(text)));
    return size;
}

std::optional<DecimalMark> decimalMarkOf(std::string_view text, Bytes defaultUnit) {
    const Numeral numeral = scan(trimmed(text));
    if (numeral.marks.empty() || numeral.marks.back() == ' ' || !parse(text, DecimalMark::Unknown, defaultUnit))
        return std::nullopt;
    const bool isFraction =
        *endsInFraction(numeral, DecimalMark::Unknown, parseUnit(numeral.suffix).value_or(defaultUnit));
    return (numeral.marks.back() == '.') == isFraction ? DecimalMark::Point : DecimalMark::Comma;
}

std::optional<Bytes> parseUnit(std::string_view text) {
    const std::string lower = lowerCased(trimmed(text));
    const auto meansBytes = [](std::string_view word) {
        constexpr auto words =
            std::to_array<std::string_view>({"b", "byte", "bytes", "o", "octet", "octets", "Б", "б", "байт"});
        return std::ranges::count(words, word) > 0;
    };
    if (meansBytes(lower)) return 1;
    constexpr std::array<std::array<std::string_view, 5>, 6> prefixes{{{"kilo", "kibi", "ki", "k", "К"},
                                                                       {"mega", "mebi", "mi", "m", "М"},
                                                                       {"giga", "gibi", "gi", "g", "Г"},
                                                                       {"tera", "tebi", "ti", "t", "Т"},
                                                                       {"peta", "pebi", "pi", "p", "П"},
                                                                       {"exa", "exbi", "ei", "ei", "Э"}}};
    Bytes unit = 1;
    for (const auto& spellings : prefixes) {
        unit *= 1024;
        for (const std::string_view prefix : spellings) {
            if (std::string_view rest = lower; take(rest, prefix) && (rest.empty() || meansBytes(rest))) return unit;
        }
    }
    return std::nullopt;
}

}  // namespace stowage
