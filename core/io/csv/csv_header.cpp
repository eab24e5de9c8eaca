#include "core/io/csv/csv_header.h"

#include "core/base/typed_number.h"
#include "core/io/reader.h"

namespace stowage {
namespace {

// Headings in lower case, without spaces or punctuation.
constexpr auto spellings = std::to_array<std::pair<std::string_view, Column>>({
    {"name", Column::Name},           {"tensor", Column::Name},
    {"tensorname", Column::Name},     {"id", Column::Id},
    {"buffer", Column::Id},           {"bufferid", Column::Id},
    {"first", Column::First},         {"firststep", Column::First},
    {"lower", Column::First},         {"start", Column::First},
    {"begin", Column::First},         {"last", Column::Last},
    {"laststep", Column::Last},       {"end", Column::Last},
    {"upper", Column::Upper},         {"size", Column::Size},
    {"bytes", Column::Size},          {"offset", Column::Offset},
    {"alignment", Column::Alignment}, {"align", Column::Alignment},
    {"pool", Column::Pool},           {"arena", Column::Arena},
    {"shares", Column::Shares},       {"gaps", Column::Gaps},
});

struct Meaning {
    Column column;
    Bytes unit = 1;
};

std::optional<Meaning> meaningOf(std::string_view heading) {
    std::string word = lowerCased(heading);
    std::erase_if(word, [](char c) { return (c < 'a' || c > 'z') && (c < '0' || c > '9'); });
    for (const auto& [spelling, column] : spellings) {
        if (word == spelling) return Meaning{column};
        const bool inBytes = column == Column::Size || column == Column::Offset || column == Column::Alignment;
        if (!inBytes || !word.starts_with(spelling)) continue;
        std::string_view rest = std::string_view(word).substr(spelling.size());
        if (rest.starts_with("in")) rest.remove_prefix(2);
        if (const auto unit = parseUnit(rest)) return Meaning{column, *unit};
    }
    return std::nullopt;
}

void assignColumns(CsvHeader& header) {
    const auto rejectBoth = [&](std::size_t a, std::size_t b) {
        reject("columns {} and {} give the same thing; remove or rename one", inQuotes(header.headings[a]),
               inQuotes(header.headings[b]));
    };
    for (std::size_t index = 0; index < header.headings.size(); ++index) {
        const auto meaning = meaningOf(header.headings[index]);
        if (!meaning) continue;
        auto& place = header.places[static_cast<std::size_t>(meaning->column)];
        if (place) rejectBoth(place->index, index);
        place = {index, meaning->unit};
    }
    if (header[Column::Last] && header[Column::Upper])
        rejectBoth(header[Column::Last]->index, header[Column::Upper]->index);
    if (!header[Column::Size]) reject("the header has no 'size' column");
    if (!header[Column::First]) reject("the header has no 'first' or 'lower' column");
    if (!header[Column::Last] && !header[Column::Upper])
        reject("the header has no 'last' (inclusive) or 'upper' (exclusive) column");
}

}  // namespace

CsvHeader findCsvHeader(std::string_view text) {
    constexpr int rowsSearched = 100;
    constexpr std::size_t bytesSearched = 1 << 20;
    CsvHeader header;
    std::ptrdiff_t mostKnown = 1;
    for (const char separator : {',', ';', '\t', '|'}) {
        CsvRows rows(text.substr(0, bytesSearched), separator);
        for (int row = 0; row < rowsSearched && rows.next(); ++row) {
            const auto known =
                std::ranges::count_if(rows.cells(), [](const auto& cell) { return meaningOf(cell).has_value(); });
            if (known <= mostKnown) continue;
            mostKnown = known;
            header = {
                .separator = separator, .line = rows.line(), .headings = {rows.cells().begin(), rows.cells().end()}};
        }
    }
    if (header.line == 0)
        reject(
            "line 1: this is not JSON, and as CSV it has no header such as name,first,last,size or "
            "id,lower,upper,size");
    atPlace([&] { return fmt::format("line {}", header.line); }, [&] { assignColumns(header); });
    return header;
}

}  // namespace stowage
