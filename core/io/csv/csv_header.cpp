#include "core/io/csv/csv_header.h"

#include "core/base/typed_number.h"
#include "core/io/reader.h"

namespace stowage {
namespace {

// The accepted headings of each Column, in lower case, without spaces or punctuation.
constexpr std::array<std::array<std::string_view, 7>, columnCount> spellings{{
    {"name", "tensor", "tensorname"},
    {"id", "buffer", "bufferid"},
    {"first", "lower", "start", "begin", "firststep", "firstuse", "startstep"},
    {"last", "end", "laststep", "lastuse", "endstep"},
    {"upper"},
    {"size", "bytes", "nbytes", "tensorsize", "buffersize"},
    {"alignment", "align"},
    {"offset"},
    {"pool", "memorypool"},
    {"arena"},
    {"shares"},
    {"gaps"},
    {"unit", "units"},
}};

struct HeadingMatch {
    Column column;
    Bytes unit = 1;
};

// Keeps digits and letters of any script. The dropped UTF-8 lead bytes begin spaces, punctuation and emoji.
std::string normalizedHeading(std::string_view heading) {
    std::string letters;
    bool keeps = false;
    for (const char byte : lowerCased(heading)) {
        const auto code = static_cast<unsigned char>(byte);
        if (code < 0x80) keeps = std::isalnum(code) != 0;
        if (code >= 0xC0) keeps = code != 0xC2 && code != 0xE2 && code < 0xEF;
        if (keeps) letters += byte;
    }
    return letters;
}

std::optional<HeadingMatch> matchHeading(std::string_view heading) {
    const std::string word = normalizedHeading(heading);
    for (std::size_t index = 0; index < columnCount; ++index) {
        const auto column = static_cast<Column>(index);
        const bool inBytes = column == Column::Size || column == Column::Offset || column == Column::Alignment;
        for (const std::string_view spelling : spellings[index]) {
            if (spelling.empty() || !word.starts_with(spelling)) continue;
            std::string_view rest = std::string_view(word).substr(spelling.size());
            if (rest.empty()) return HeadingMatch{column};
            if (rest.starts_with("in")) rest.remove_prefix(2);
            if (const auto unit = inBytes ? parseUnit(rest) : std::nullopt) return HeadingMatch{column, *unit};
        }
    }
    return std::nullopt;
}

// Names an unknown heading that may have been meant for a missing column. Returns an empty string if there is none.
std::string describeNearMiss(const CsvHeader& header, Column column) {
    if (header[column]) return {};
    for (std::size_t index = 0; index < header.headings.size(); ++index) {
        const std::string word = normalizedHeading(header.headings[index]);
        const auto isWithin = [&](std::string_view spelling) {
            return !spelling.empty() && (word.starts_with(spelling) || word.ends_with(spelling));
        };
        if (!header.isKnown(index) && std::ranges::any_of(spellings[static_cast<std::size_t>(column)], isWithin))
            return inQuotes(header.headings[index]) + " is not understood";
    }
    return {};
}

void checkColumns(CsvHeader& header) {
    const auto require = [&](Column column, std::string_view what) {
        const std::string miss = describeNearMiss(header, column);
        if (!header[column]) reject("the header has no {} column{}", what, miss.empty() ? "" : "; " + miss);
    };
    require(Column::Size, "'size'");
    require(Column::First, "'first' or 'lower'");
    if (!header[Column::Upper]) require(Column::Last, "'last' (inclusive) or 'upper' (exclusive)");
    for (const Column column : {Column::Alignment, Column::Offset, Column::Pool}) {
        if (const std::string miss = describeNearMiss(header, column); !miss.empty())
            header.warnings.push_back(fmt::format("column {}, and is passed over", miss));
    }
}

// Warns of a unit that the title mentions on its own, as in "All sizes in KiB", but not in "Budget: 96 KiB".
void checkTitle(CsvHeader& header, std::string_view title) {
    if (header[Column::Size]->unit > 1 || header[Column::Unit]) return;
    constexpr std::string_view breaks = " \t\r\n,;|()[]\".:";
    for (bool afterNumber = false; !title.empty();) {
        const std::string_view word = title.substr(0, title.find_first_of(breaks));
        title.remove_prefix(std::min(word.size() + 1, title.size()));
        if (word.empty()) continue;
        if (!afterNumber && lowerCased(word).find('b') != std::string::npos && parseUnit(word) > 1) {
            header.warnings.push_back(
                fmt::format("the title mentions {0}, but bare sizes are taken as bytes; to change that, head the "
                            "column 'size ({0})'",
                            word));
            return;
        }
        afterNumber = isDigit(word.back());
    }
}

void assignColumns(CsvHeader& header) {
    const auto rejectBoth = [&](std::size_t a, std::size_t b) {
        reject("columns {} and {} give the same thing; remove or rename one", inQuotes(header.headings[a]),
               inQuotes(header.headings[b]));
    };
    for (std::size_t index = 0; index < header.headings.size(); ++index) {
        const auto match = matchHeading(header.headings[index]);
        if (!match) continue;
        auto& place = header.places[static_cast<std::size_t>(match->column)];
        if (place) rejectBoth(place->index, index);
        place = {index, match->unit};
    }
    if (header[Column::Last] && header[Column::Upper])
        rejectBoth(header[Column::Last]->index, header[Column::Upper]->index);
    checkColumns(header);

    // An unknown first column names the rows, as a data frame's index does. An unheaded one after the sizes has units.
    const auto placeOf = [&](Column column) -> auto& { return header.places[static_cast<std::size_t>(column)]; };
    if (!header[Column::Name] && !header[Column::Id] && !header.isKnown(0)) placeOf(Column::Name) = {0};
    if (const std::size_t next = header[Column::Size]->index + 1;
        !header[Column::Unit] && next < header.headings.size() && header.headings[next].empty())
        placeOf(Column::Unit) = {next};
}

}  // namespace

bool CsvHeader::isKnown(std::size_t index) const {
    return std::ranges::any_of(places, [index](const auto& place) { return place && place->index == index; });
}

CsvHeader findCsvHeader(std::string_view text) {
    constexpr std::size_t rowsSearched = 100;
    constexpr std::size_t bytesSearched = 1 << 20;
    CsvHeader header;
    std::ptrdiff_t mostKnown = 1;
    std::size_t titleEnd = 0;
    const bool isStated = text.starts_with("sep=") && text.size() > 4;
    for (const char separator : {',', ';', '\t', '|', isStated ? text[4] : ','}) {
        CsvRows rows(text.substr(0, bytesSearched), separator);
        for (std::size_t row = 0, start = 0; row < rowsSearched && rows.next(); ++row, start = rows.position()) {
            const auto known =
                std::ranges::count_if(rows.cells(), [](const auto& cell) { return matchHeading(cell).has_value(); });
            if (known <= mostKnown) continue;
            mostKnown = known;
            titleEnd = start;
            header = {
                .separator = separator, .line = rows.line(), .headings = {rows.cells().begin(), rows.cells().end()}};
        }
    }
    if (header.line == 0)
        reject(
            "line 1: this is not JSON, and as CSV it has no header such as name,first,last,size or "
            "id,lower,upper,size");
    atPlace([&] { return fmt::format("line {}", header.line); }, [&] { assignColumns(header); });
    checkTitle(header, text.substr(0, titleEnd));
    return header;
}

}  // namespace stowage
