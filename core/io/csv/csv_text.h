#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

// The syntax of CSV as spreadsheets write it, with no regard to what the columns mean.
namespace stowage {

// Yields one row at a time. Lines may end in LF, CRLF or CR. Space around a cell is dropped unless it is in quotes.
class CsvRows {
public:
    CsvRows(std::string_view text, char separator) : m_text(text), m_separator(separator) {}

    // Returns false at the end.
    bool next();

    std::span<const std::string> cells() const { return std::span(m_cells).first(m_cellCount); }
    bool isBlank() const;
    bool endsInsideQuotes() const { return m_unclosed; }
    bool spansLines() const { return m_line > m_rowLine + 1; }
    std::size_t line() const { return m_rowLine; }  // The line on which the row starts, counted from 1.
    std::size_t position() const { return m_position; }

private:
    char takeCharacter() { return m_position < m_text.size() ? m_text[m_position++] : '\n'; }
    void readCell(std::string& cell);
    void readQuoted(std::string& cell);

    std::string_view m_text;
    char m_separator;
    std::size_t m_position = 0;
    std::size_t m_line = 1;
    std::size_t m_rowLine = 0;
    std::vector<std::string> m_cells;  // The strings are reused from row to row, to save allocations.
    std::size_t m_cellCount = 0;
    bool m_unclosed = false;
};

// Quotes a user's text where needed, and puts an apostrophe in front where a spreadsheet would otherwise run
// it as a formula or turn it into another number.
std::string asCsvCell(std::string_view text, char separator = ',');

// Removes the apostrophe that asCsvCell adds.
std::string_view withoutFormulaGuard(std::string_view cell);

}  // namespace stowage
