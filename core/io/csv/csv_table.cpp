#include "core/io/csv/csv_table.h"

#include "core/io/reader.h"

#include <charconv>
#include <set>

namespace stowage {
namespace {

constexpr auto missingValueMarkers =
    std::to_array<std::string_view>({"NA", "N/A", "#N/A", "NaN", "nan", "None", "NULL", "null"});

// Nearly every cell is a short run of digits, which needs none of the rules for numbers as people type them.
std::optional<std::int64_t> plainNumber(std::string_view text) {
    constexpr std::size_t mostDigits = 18;
    if (text.empty() || text.size() > mostDigits || !std::ranges::all_of(text, isDigit)) return std::nullopt;
    std::int64_t number = 0;
    std::from_chars(text.data(), text.data() + text.size(), number);
    return number;
}

bool hasMark(std::string_view text) {
    return text.find_first_of(".,") != std::string_view::npos;
}

bool isThreeDigits(std::string_view text) {
    return text.size() == 3 && text.find_first_not_of("0123456789") == std::string_view::npos;
}

}  // namespace

CsvTable::CsvTable(std::string_view text)
    : m_text(text),
      m_header(findCsvHeader(text)),
      m_rows(text, m_header.separator),
      m_sizeUnit(m_header[Column::Size]->unit) {}

bool CsvTable::next() {
    while (m_rows.next()) {
        if (m_rows.line() > m_header.line && !m_rows.isBlank() &&
            !std::ranges::equal(m_rows.cells(), m_header.headings))
            return true;
    }
    return false;
}

std::string_view CsvTable::cell(Column column) const {
    const auto& place = m_header[column];
    if (!place || place->index >= m_rows.cells().size()) return {};
    const std::string_view text = m_rows.cells()[place->index];
    const bool isOptional = column >= Column::Alignment && column != Column::Shares;
    return isOptional && std::ranges::count(missingValueMarkers, text) > 0 ? std::string_view() : text;
}

template <class Parse>
std::int64_t CsvTable::parsed(Column column, Parse parse) {
    const std::string_view text = trimmed(cell(column));
    const auto place = [&] { return "column " + inQuotes(m_header.headings[m_header[column]->index]); };
    return atPlace(place, [&] {
        if (text.empty()) reject("the cell is empty");
        if (m_roundedNumber.empty() && text.find("E+") != std::string_view::npos)
            m_roundedNumber = fmt::format("line {}: {}", m_rows.line(), inQuotes(text));
        return orReject(parse(text, markFor(text)));
    });
}

std::int64_t CsvTable::number(Column column) {
    if (const auto plain = plainNumber(cell(column))) return *plain;
    return parsed(column, parseWholeNumber);
}

Bytes CsvTable::size(Column column) {
    if (const auto plain = plainNumber(cell(column)); plain && unitOf(column) == 1) return *plain;
    return parsed(column,
                  [&](std::string_view text, DecimalMark mark) { return parseSize(text, mark, unitOf(column)); });
}

Bytes CsvTable::unitOf(Column column) const {
    if (column != Column::Size) return m_header[column]->unit;
    return cell(Column::Unit).empty() ? m_sizeUnit : parseUnit(cell(Column::Unit)).value_or(m_sizeUnit);
}

DecimalMark CsvTable::markFor(std::string_view text) {
    if (!m_mark && hasMark(text)) m_mark = detectDecimalMark();
    return m_mark.value_or(DecimalMark::Unknown);
}

// One file has one locale, so the numbers that can be read in one way only settle the others.
DecimalMark CsvTable::detectDecimalMark() const {
    std::set<DecimalMark> seen;
    CsvTable table = *this;
    table.m_rows = CsvRows(m_text, m_header.separator);
    while (table.next()) {
        for (const Column column : {Column::First, Column::Last, Column::Upper, Column::Size, Column::Offset}) {
            if (!hasMark(table.cell(column))) continue;
            if (const auto mark = decimalMarkOf(table.cell(column), table.unitOf(column))) seen.insert(*mark);
        }
    }
    if (seen.size() == 1) return *seen.begin();
    // People who write a decimal comma rarely separate cells with a comma too.
    return seen.empty() && m_header.separator == ',' ? DecimalMark::Likely : DecimalMark::Unknown;
}

bool CsvTable::containsTensorRow(std::string_view cell) const {
    const std::size_t lineEnd = cell.find('\n');
    if (lineEnd == std::string_view::npos) return false;
    CsvTable inner = *this;
    inner.m_rows = CsvRows(cell.substr(lineEnd + 1), m_header.separator);
    while (inner.m_rows.next()) {
        if (parseWholeNumber(inner.cell(Column::First)) && parseSize(inner.cell(Column::Size))) return true;
    }
    return false;
}

void CsvTable::checkCellsLineUp() {
    if (m_rows.endsInsideQuotes()) reject("a quotation mark is never closed");
    const auto cells = m_rows.cells();
    const auto& headings = m_header.headings;
    for (std::size_t index = 0; m_rows.spansLines() && index < cells.size(); ++index) {
        if (!m_header.isKnown(index) && containsTensorRow(cells[index]))
            reject("a quotation mark opens a cell that swallows the rows below; remove it, or close it");
    }

    const std::size_t afterSize = m_header[Column::Size]->index + 1;
    const bool mayBeSplit = m_header.separator == ',' && afterSize < std::min(cells.size(), headings.size()) &&
                            cell(Column::Size).size() <= 3 && isThreeDigits(cells[afterSize]);
    const auto named = std::ranges::find_if_not(headings.rbegin(), headings.rend(), &std::string::empty);
    const auto width = static_cast<std::size_t>(headings.rend() - named);
    const bool isTooWide =
        cells.size() > headings.size() && !std::ranges::all_of(cells.subspan(width), &std::string::empty);
    if (isTooWide || (mayBeSplit && afterSize == width))
        reject("the row has {} cells and the header {}; put quotation marks around a cell that holds a {}",
               cells.size(), width, m_header.separator == '\t' ? "tab" : fmt::format("'{}'", m_header.separator));
    if (mayBeSplit && m_splitNumber.empty() && !m_header.isKnown(afterSize) && cells[afterSize].starts_with('0'))
        m_splitNumber = fmt::format("line {}: {},{}", m_rows.line(), printable(cell(Column::Size)), cells[afterSize]);
}

bool CsvTable::takeUnitRow() {
    std::string_view text = cell(Column::Size);
    if (text.size() > 2 && (text.front() == '(' || text.front() == '[')) text = text.substr(1, text.size() - 2);
    const auto unit = m_mark ? std::nullopt : parseUnit(text);
    if (unit) m_sizeUnit = *unit;
    return unit.has_value();
}

std::vector<std::string> CsvTable::warnings() const {
    std::vector<std::string> warnings = m_header.warnings;
    if (m_mark == DecimalMark::Comma && m_header.separator == ',')
        warnings.emplace_back("numbers are read with a decimal comma, and points between thousands");
    if (!m_roundedNumber.empty())
        warnings.push_back(m_roundedNumber +
                           " is in scientific notation; a spreadsheet may have rounded it and others");
    if (!m_splitNumber.empty())
        warnings.push_back(m_splitNumber + " is taken as two cells; for one number, put it in quotation marks");
    return warnings;
}

}  // namespace stowage
