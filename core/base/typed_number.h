#pragma once

#include "core/base/bytes.h"
#include "core/base/result.h"

#include <optional>
#include <string_view>

namespace stowage {

// What is known of the writer's locale. It matters only where one mark is followed by three digits, as in "1,024".
// `Likely` is a point, but not surely enough to take "64.000" for 64.
enum class DecimalMark : std::uint8_t { Point, Comma, Likely, Unknown };

// A whole number as people and spreadsheets write it: "12", "-1", "2,048", "1 024", "512.0", "1e6", "0x1000".
// Its magnitude is at most 2^62.
Result<std::int64_t> parseWholeNumber(std::string_view text, DecimalMark mark = DecimalMark::Likely);

// The same, not negative, and with an optional unit: "4 KiB", "1.5MB". A number without one counts in `defaultUnit`.
// Part of a byte is rounded up if it comes from a larger unit, and is an error otherwise.
Result<Bytes> parseSize(std::string_view text, DecimalMark mark = DecimalMark::Likely, Bytes defaultUnit = 1);

// Point or Comma if the number can be read in one way only, as "1,5" and "1.250.000" can. Otherwise nothing.
std::optional<DecimalMark> decimalMarkOf(std::string_view text, Bytes defaultUnit = 1);

// Units are powers of 1024 in any spelling: "K", "kb", "KiB", "kilobytes", "Ko", "КБ".
std::optional<Bytes> parseUnit(std::string_view text);

}  // namespace stowage
