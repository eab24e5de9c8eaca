#include "core/io/csv/csv_text.h"

#include "core/base/text.h"

#include <algorithm>

namespace stowage {
namespace {

// A spreadsheet would make another number, a date or a time of "007", "1e5", "1-2" or "12:30".
bool isAlteredAsNumber(std::string_view text) {
    constexpr std::size_t mostExactDigits = 15;
    if (text.front() < '0' || text.front() > '9' ||
        text.find_first_not_of("0123456789.,:/eE%+-") != std::string_view::npos)
        return false;
    return text.find_first_not_of("0123456789") != std::string_view::npos || text.size() > mostExactDigits ||
           (text.front() == '0' && text.size() > 1);
}

// A formula or number that already has apostrophes in front gets one more, so that removing one is always right.
bool needsFormulaGuard(std::string_view text) {
    const std::size_t start = text.find_first_not_of('\'');
    if (start == std::string_view::npos) return false;
    return std::string_view("=+-@\t\r").find(text[start]) != std::string_view::npos ||
           isAlteredAsNumber(text.substr(start));
}

}  // namespace

bool CsvRows::next() {
    if (m_position >= m_text.size()) return false;
    m_rowLine = m_line;
    m_cellCount = 0;
    do {
        if (m_cellCount == m_cells.size()) m_cells.emplace_back();
        readCell(m_cells[m_cellCount++]);
    } while (takeCharacter() == m_separator);
    if (m_text.substr(m_position - 1).starts_with("\r\n")) ++m_position;
    ++m_line;
    return true;
}

bool CsvRows::isBlank() const {
    return std::ranges::all_of(cells(), &std::string::empty);
}

void CsvRows::readCell(std::string& cell) {
    cell.clear();
    while (m_position < m_text.size() && m_text[m_position] == ' ') ++m_position;
    if (m_position < m_text.size() && m_text[m_position] == '"') readQuoted(cell);
    const std::string_view rest = m_text.substr(m_position);
    const auto* end = std::ranges::find_if(rest, [this](char c) { return c == m_separator || c == '\n' || c == '\r'; });
    const std::string_view bare(rest.begin(), end);
    cell += trimmed(bare);
    m_position += bare.size();
}

void CsvRows::readQuoted(std::string& cell) {
    while (true) {
        const std::size_t quote = m_text.find('"', ++m_position);
        m_unclosed = quote == std::string_view::npos;
        cell += m_text.substr(m_position, quote - m_position);
        m_position = m_unclosed ? m_text.size() : quote + 1;
        if (!m_text.substr(m_position).starts_with('"')) break;
        cell += '"';
    }
    m_line += std::ranges::count(cell, '\n');
}

std::string asCsvCell(std::string_view text, char separator) {
    std::string cell = needsFormulaGuard(text) ? "'" : "";
    // Tabs and semicolons are quoted too, since a spreadsheet in another locale would split there.
    const bool plain = text.find_first_of("\"\r\n\t;") == std::string_view::npos &&
                       text.find(separator) == std::string_view::npos && trimmed(text) == text;
    if (plain) return cell.append(text);
    for (const char c : text) cell.append(c == '"' ? 2 : 1, c);
    return '"' + cell + '"';
}

std::string_view withoutFormulaGuard(std::string_view cell) {
    return cell.starts_with('\'') && needsFormulaGuard(cell) ? cell.substr(1) : cell;
}

}  // namespace stowage
