#pragma once

#include "core/base/typed_number.h"
#include "core/io/csv/csv_header.h"

namespace stowage {

// The rows below a table's header, one at a time, with their cells by meaning. It rejects what it cannot read.
class CsvTable {
public:
    explicit CsvTable(std::string_view text);

    // To the next row that is neither blank nor the header again. False at the end.
    bool next();
    const CsvRows& row() const { return m_rows; }
    const CsvHeader& header() const { return m_header; }

    // Empty if there is no such column, or for a stand-in such as NA in one that is optional.
    std::string_view cell(Column column) const;
    std::int64_t number(Column column);
    Bytes size(Column column);

    // Whether the cells are where the header has them.
    void checkShape();

    // True if the row states the unit of the sizes, which then holds for the rest.
    bool takeUnitRow();

    std::vector<std::string> warnings() const;

private:
    template <class Parse>
    std::int64_t parsed(Column column, Parse parse);
    Bytes unitOf(Column column) const;
    DecimalMark markFor(std::string_view text);
    DecimalMark surveyMarks() const;
    bool holdsRow(std::string_view cell) const;

    std::string_view m_text;
    CsvHeader m_header;
    CsvRows m_rows;
    Bytes m_sizeUnit;
    std::optional<DecimalMark> m_mark;
    std::string m_rounded;  // The first number in a spreadsheet's scientific notation, with its place.
    std::string m_spilt;    // Likewise, one that a comma may have split.
};

}  // namespace stowage
