// Tables of buffers, in MiniMalloc's dialect or with inclusive steps.
#include "core/base/typed_number.h"
#include "core/io/csv/csv_table.h"
#include "core/io/csv/csv_totals.h"
#include "core/io/reader.h"
#include "core/model/name_table.h"
#include "core/model/validate.h"

namespace stowage {
namespace {

// Counts the lines that can only be tensors without parsing them, so that too many are refused before they take memory.
// Such a line has a digit in three cells at least: its size and its two steps. A title, a header or a remark has fewer.
void refuseOverlongTable(std::string_view text) {
    constexpr std::size_t shortestRow = 6;
    if (text.size() < shortestRow * maxTensors) return;
    const char separator = findCsvHeader(text).separator;
    std::size_t rows = 0;
    int numbers = 0;
    bool cellHasDigit = false;
    bool inQuotes = false;
    for (const char *at = text.data(), *line = at, *end = at + text.size(); at < end; ++at) {
        if (isDigit(*at)) {
            if (cellHasDigit) continue;
            cellHasDigit = true;
            if (++numbers == 3 && *line != '#' && ++rows > maxTensors)
                reject("the limit is {}", counted(maxTensors, "tensor"));
        } else if (*at == '"') {
            inQuotes = !inQuotes;
        } else if (*at == separator && !inQuotes) {
            cellHasDigit = false;
        } else if ((*at == '\n' || *at == '\r') && !inQuotes) {
            numbers = 0;
            cellHasDigit = false;
            line = at + 1;
        }
    }
}

bool hasDigit(std::string_view text) {
    return std::ranges::any_of(text, isDigit);
}

// A filler cell is empty, a dash, or part of a horizontal rule.
bool isFiller(std::string_view text) {
    return text.find_first_not_of("-:= ") == std::string_view::npos || text == "–" || text == "—";
}

class CsvReader {
public:
    explicit CsvReader(std::string_view text) : m_size(text.size()), m_table(text) {}

    ImportedDocument read(const ReadContext& context) {
        ReadProgress progress(context, m_size);
        while (m_table.next()) {
            progress.tick(m_table.row().position());
            atPlace([&] { return fmt::format("line {}", m_table.row().line()); }, [&] { readRow(); });
        }
        pinPartialOffsets();
        resolveShares();

        m_import.warnings = m_table.warnings();
        if (document().tensors.empty()) warn("the table has no tensors");
        if (const std::size_t renamed = makeNamesUnique(document().tensors))
            warn(fmt::format("{} had the name of an earlier one, and got a number after it",
                             counted(renamed, "tensor")));
        if (m_unnamed > 0) warn(fmt::format("the line stands in for the name of {}", counted(m_unnamed, "tensor")));
        if (document().gapsIgnored) warn("tensors are treated as live during their gaps, so no plan is called optimal");
        if (!m_remarks.empty()) warn("remarks and totals are passed over: " + listed(m_remarks, "and", 3));
        if (!m_doubtful.empty())
            warn("these look like remarks or totals, but are planned as tensors: " + listed(m_doubtful, "and", 3));
        return std::move(m_import);
    }

private:
    Document& document() { return m_import.document; }
    void warn(std::string warning) { m_import.warnings.push_back(std::move(warning)); }
    std::string_view cell(Column column) const { return m_table.cell(column); }
    std::string_view firstCell() const { return *std::ranges::find_if_not(m_table.row().cells(), &std::string::empty); }
    std::string describeRow() const { return fmt::format("line {} ({})", m_table.row().line(), inQuotes(firstCell())); }

    void skipRow() {
        m_remarks.push_back(describeRow());
        m_totals.endSection();
    }

    // This is asked only of a row that has no last step.
    bool isRemark() {
        if (firstCell().starts_with('#')) return true;
        if (!hasDigit(cell(Column::First)) && std::ranges::any_of(m_table.row().cells(), isTotalLabel)) return true;
        if (!isFiller(cell(Column::First)) || !isFiller(cell(Column::Last)) || !isFiller(cell(Column::Upper)))
            return false;
        return isFiller(cell(Column::Size)) || lowerCased(firstCell()).starts_with("total ") ||
               m_totals.isSumOfSizes(m_table.size(Column::Size));
    }

    Step lastStep(Step first) {
        if (m_table.header()[Column::Last]) return m_table.number(Column::Last);
        const Step upper = m_table.number(Column::Upper);
        if (upper <= first)
            reject("'upper' is exclusive and must be above the first step, {}, but is {}", first, upper);
        return upper - 1;
    }

    void readRow() {
        if (!hasDigit(cell(Column::Last)) && !hasDigit(cell(Column::Upper)) && !m_table.row().endsInsideQuotes()) {
            if (document().tensors.empty() && m_table.takeUnitRow()) return;
            if (isRemark()) {
                skipRow();
                return;
            }
        }
        m_table.checkCellsLineUp();
        Tensor tensor;
        tensor.name = withoutFormulaGuard(cell(Column::Name).empty() ? cell(Column::Id) : cell(Column::Name));
        if (tensor.name.empty()) {
            tensor.name = fmt::format("line {}", m_table.row().line());
            ++m_unnamed;
        }
        atPlace([&] { return "tensor " + inQuotes(tensor.name); }, [&] { readCells(tensor); });
        const bool isCalledTotal = isTotalLabel(tensor.name);
        if (isCalledTotal && m_totals.isTotalRow(tensor)) {
            skipRow();
            return;
        }
        // In lower case, "sum" and "total" are ordinary names.
        const bool isDoubtful = isCalledTotal ? tensor.name.front() < 'a' || m_totals.isSumOfSizes(*tensor.size)
                                              : tensor.name.starts_with('#') && !hasDigit(tensor.name.substr(1, 1));
        if (isDoubtful) m_doubtful.push_back(describeRow());
        if (!tensor.recordedOffset) m_everyRowHasOffset = false;
        m_totals.add(tensor);
        const TensorId id = addTensor(document(), std::move(tensor));
        if (!cell(Column::Shares).empty()) m_shares.emplace_back(id, withoutFormulaGuard(cell(Column::Shares)));
    }

    void readCells(Tensor& tensor) {
        tensor.first = m_table.number(Column::First);
        tensor.last = lastStep(*tensor.first);
        tensor.size = m_table.size(Column::Size);
        if (!cell(Column::Alignment).empty()) tensor.alignment = m_table.size(Column::Alignment);
        if (!cell(Column::Offset).empty()) tensor.recordedOffset = m_table.size(Column::Offset);
        if (!cell(Column::Arena).empty()) tensor.recordedArena = arenaNumber(m_table.number(Column::Arena));
        if (!cell(Column::Pool).empty()) tensor.pool = addPool(document(), withoutFormulaGuard(cell(Column::Pool)));
        if (!cell(Column::Gaps).empty()) document().gapsIgnored = true;
        orReject(validateTensor(document(), tensor));
    }

    // Offsets in every row are a recorded plan. Offsets in only some rows are pins.
    void pinPartialOffsets() {
        if (m_everyRowHasOffset || !m_table.header()[Column::Offset]) return;
        for (const TensorId id : document().tensors.ids()) {
            Tensor& tensor = document().tensors.edit(id);
            tensor.pin = std::exchange(tensor.recordedOffset, std::nullopt);
        }
    }

    void resolveShares() {
        if (m_shares.empty()) return;
        const auto table = TensorNames::filled(document().tensors);
        for (const auto& [id, name] : m_shares) {
            const auto base = table.find(name);
            if (!base)
                reject("tensor {} shares with {}, which is not in the table", inQuotes(document().tensors[id].name),
                       inQuotes(name));
            shareWith(document(), id, *base);
        }
    }

    std::size_t m_size;
    CsvTable m_table;
    CsvTotals m_totals;
    ImportedDocument m_import;
    std::vector<std::pair<TensorId, std::string>> m_shares;
    std::vector<std::string> m_remarks;
    std::vector<std::string> m_doubtful;
    std::size_t m_unnamed = 0;
    bool m_everyRowHasOffset = true;
};

}  // namespace

bool isCsv(std::string_view text) {
    return text.find('\0') == std::string_view::npos;
}

ImportedDocument readCsv(std::string_view text, const ReadContext& context) {
    if (text.ends_with('\x1A')) text.remove_suffix(1);  // How DOS ends a file.
    refuseOverlongTable(text);
    return CsvReader(text).read(context);
}

}  // namespace stowage
