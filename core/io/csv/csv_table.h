#pragma once

#include "core/base/typed_number.h"
#include "core/io/csv/csv_header.h"

namespace stowage {

// The rows below a table's header, one at a time, with their cells by meaning. It rejects what it cannot read.
class CsvTable {
public:
    explicit CsvTable(std::string_view text);

    // Moves to the next row that is neither blank nor a repeat of the header. Returns false at the end.
    bool next();
    const CsvRows& row() const { return m_rows; }
    const CsvHeader& header() const { return m_header; }

    // The cell is empty if the column is absent, or is optional and holds a marker such as NA.
    std::string_view cell(Column column) const;
    std::int64_t number(Column column);
    Bytes size(Column column);

    // Rejects a row whose cells do not line up with the header, because of a stray separator or quotation mark.
    void checkCellsLineUp();

    // Returns true if the row states the unit of the sizes, which then holds for the rows below.
    bool takeUnitRow();

    std::vector<std::string> warnings() const;

private:
    template <class Parse>
    std::int64_t parsed(Column column, Parse parse);
    Bytes unitOf(Column column) const;
    DecimalMark markFor(std::string_view text);
    DecimalMark detectDecimalMark() const;
    bool containsTensorRow(std::string_view cell) const;

    std::string_view m_text;
    CsvHeader m_header;
    CsvRows m_rows;
    Bytes m_sizeUnit;
    std::optional<DecimalMark> m_mark;
    std::string m_roundedNumber;  // The first number in a spreadsheet's scientific notation, with its place.
    std::string m_splitNumber;    // The first number that a comma may have split, with its place.
};

}  // namespace stowage
