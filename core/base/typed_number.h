#pragma once

#include "core/base/bytes.h"
#include "core/base/result.h"

#include <optional>
#include <string_view>

namespace stowage {

inline bool isDigit(char c) {
    return c >= '0' && c <= '9';
}

// The decimal mark of the writer's locale. It matters only where one mark is followed by three digits, as in "1,024".
// `Likely` means that the mark is probably a point, but not surely enough to read "64.000" as 64.
enum class DecimalMark : std::uint8_t { Point, Comma, Likely, Unknown };

// Reads a whole number as people and spreadsheets write it: "12", "-1", "2,048", "1 024", "512.0", "1e6", "0x1000".
// Its magnitude is at most 2^62.
Result<std::int64_t> parseWholeNumber(std::string_view text, DecimalMark mark = DecimalMark::Likely);

// Reads a size, which is not negative and may have a unit: "4 KiB", "1.5MB". A bare number counts in `defaultUnit`.
// Part of a byte is rounded up if it comes from a larger unit, and is an error otherwise.
Result<Bytes> parseSize(std::string_view text, DecimalMark mark = DecimalMark::Likely, Bytes defaultUnit = 1);

// Returns Point or Comma if the number can be read in one way only, as "1,5" and "1.250.000" can.
std::optional<DecimalMark> decimalMarkOf(std::string_view text, Bytes defaultUnit = 1);

// Units are powers of 1024 in any spelling: "K", "kb", "KiB", "kilobytes", "Ko", "КБ".
std::optional<Bytes> parseUnit(std::string_view text);

}  // namespace stowage
