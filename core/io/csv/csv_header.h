#pragma once

#include "core/base/bytes.h"
#include "core/io/csv/csv_text.h"

#include <array>
#include <optional>

namespace stowage {

enum class Column : std::uint8_t {
    Name,
    Id,
    First,
    Last,
    Upper,
    Size,
    Alignment,
    Offset,
    Pool,
    Arena,
    Shares,
    Gaps,
    Unit
};
inline constexpr std::size_t columnCount = 13;

// What the columns of a table mean.
struct CsvHeader {
    struct Place {
        std::size_t index = 0;
        Bytes unit = 1;  // The unit comes from a heading such as "Size (KiB)".
    };

    char separator = ',';
    std::size_t line = 0;
    std::vector<std::string> headings;
    std::array<std::optional<Place>, columnCount> places;
    std::vector<std::string> warnings;

    bool isKnown(std::size_t index) const;
    const std::optional<Place>& operator[](Column column) const { return places[static_cast<std::size_t>(column)]; }
};

// Splits the first rows by each usual separator, and takes the row with the most known headings. Rows above it
// are a title. Rejects a header that lacks a needed column, or gives one thing twice.
CsvHeader findCsvHeader(std::string_view text);

}  // namespace stowage
