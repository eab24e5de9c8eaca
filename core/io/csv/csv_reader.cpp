// Tables of buffers, in MiniMalloc's dialect or with inclusive steps.
#include "core/base/typed_number.h"
#include "core/io/csv/csv_header.h"
#include "core/io/reader.h"
#include "core/model/name_table.h"
#include "core/model/validate.h"

#include <set>

namespace stowage {
namespace {

// A quick count of the lines that can only be tensors, so that too many are refused before they take memory.
void refuseOverlongTable(std::string_view rows) {
    if (rows.size() < 2 * maxTensors) return;
    std::size_t count = 0;
    bool inQuotes = false;
    bool hasDigit = false;
    for (const char *at = rows.data(), *line = at, *end = at + rows.size(); at < end; ++at) {
        if (*at == '"') inQuotes = !inQuotes;
        hasDigit = hasDigit || (*at >= '0' && *at <= '9');
        if (inQuotes || (*at != '\n' && *at != '\r')) continue;
        const bool mayBeRemark = *line == '#' || ((*line == 'T' || *line == 't') && line[1] == 'o');
        if (hasDigit && !mayBeRemark && ++count > maxTensors) reject("the limit is {}", counted(maxTensors, "tensor"));
        hasDigit = false;
        line = at + 1;
    }
}

class CsvReader {
public:
    explicit CsvReader(std::string_view text)
        : m_size(text.size()),
          m_header(findCsvHeader(text)),
          m_rows(text, m_header.separator),
          // Locales that write a decimal comma cannot also separate with it.
          m_mark(m_header.separator == ',' ? DecimalMark::Point : DecimalMark::Unknown) {}

    Import read(const ReadContext& context) {
        Pulse pulse(context, m_size);
        while (m_rows.next()) {
            pulse.beat(m_rows.position());
            if (m_rows.line() <= m_header.line || m_rows.isBlank() ||
                std::ranges::equal(m_rows.cells(), m_header.headings))
                continue;
            atPlace([&] { return fmt::format("line {}", m_rows.line()); }, [&] { readRow(); });
        }
        settleOffsets();
        resolveShares();
        warnOfLikePools();
        if (const std::size_t renamed = makeNamesUnique(document().tensors))
            warn(fmt::format("{} had the name of an earlier one, and got a number after it",
                             counted(renamed, "tensor")));
        if (m_unnamed > 0) warn(fmt::format("{} had no name, and got that of its line", counted(m_unnamed, "tensor")));
        if (document().gapsIgnored) warn("tensors are treated as live during their gaps, so no plan is called optimal");
        if (!m_rounded.empty())
            warn(m_rounded + " is in scientific notation; a spreadsheet may have rounded it and others");
        if (!m_remarks.empty()) warn("remarks and totals are passed over: " + listed(m_remarks, "and", 3));
        return std::move(m_import);
    }

private:
    Document& document() { return m_import.document; }
    void warn(std::string warning) { m_import.warnings.push_back(std::move(warning)); }

    std::string_view cell(Column column) const {
        const auto& place = m_header[column];
        return place && place->index < m_rows.cells().size() ? m_rows.cells()[place->index] : std::string_view();
    }

    template <class Parse>
    std::int64_t parsed(Column column, Parse parse) {
        const std::string_view text = trimmed(cell(column));
        return atPlace([&] { return "column " + inQuotes(m_header.headings[m_header[column]->index]); },
                       [&] {
                           if (text.empty()) reject("the cell is empty");
                           if (m_rounded.empty() && text.find("E+") != std::string_view::npos)
                               m_rounded = fmt::format("line {}: {}", m_rows.line(), inQuotes(text));
                           return orReject(parse(text));
                       });
    }

    std::int64_t number(Column column) {
        return parsed(column, [&](std::string_view text) { return parseWholeNumber(text, m_mark); });
    }

    Bytes size(Column column) {
        return parsed(column, [&](std::string_view text) { return parseSize(text, m_mark, m_header[column]->unit); });
    }

    bool isRemark() const {
        if (!cell(Column::Last).empty() || !cell(Column::Upper).empty()) return false;
        const std::string lead = lowerCased(*std::ranges::find_if_not(m_rows.cells(), &std::string::empty));
        return lead.starts_with('#') || namesTotal(lead);
    }

    static bool namesTotal(std::string_view word) { return word.starts_with("total"); }

    // A spreadsheet may have summed every column, the steps too. The sum of one row would be no evidence.
    bool isTotal(const Tensor& tensor) {
        const bool isPlaced =
            tensor.recordedOffset && (tensor.recordedOffset != m_offsetsSoFar || *tensor.last + 1 < m_lastsSoFar);
        return tensor.size == m_sizeSoFar && document().tensors.size() > 1 && !isPlaced &&
               namesTotal(lowerCased(tensor.name));
    }

    void passOver() { m_remarks.push_back(fmt::format("line {}", m_rows.line())); }

    void checkShape() const {
        if (m_rows.endsInsideQuotes()) reject("a quotation mark is never closed");
        const auto cells = m_rows.cells();
        const auto named =
            std::ranges::find_if_not(m_header.headings.rbegin(), m_header.headings.rend(), &std::string::empty);
        const auto width = static_cast<std::size_t>(m_header.headings.rend() - named);
        if (cells.size() > m_header.headings.size() && !std::ranges::all_of(cells.subspan(width), &std::string::empty))
            reject("the row has {} cells and the header {}; put quotation marks around a cell that holds a '{}'",
                   cells.size(), m_header.headings.size(), m_header.separator);
    }

    Step lastStep(Step first) {
        if (m_header[Column::Last]) return number(Column::Last);
        const Step upper = number(Column::Upper);
        if (upper <= first)
            reject("'upper' is exclusive and must be above the first step, {}, but is {}", first, upper);
        return upper - 1;
    }

    void readRow() {
        if (isRemark()) {
            passOver();
            return;
        }
        checkShape();
        Tensor tensor;
        tensor.name = withoutFormulaGuard(cell(Column::Name).empty() ? cell(Column::Id) : cell(Column::Name));
        if (tensor.name.empty()) {
            tensor.name = fmt::format("line {}", m_rows.line());
            ++m_unnamed;
        }
        atPlace([&] { return "tensor " + inQuotes(tensor.name); }, [&] { readCells(tensor); });
        if (isTotal(tensor)) {
            passOver();
            return;
        }
        if (!tensor.recordedOffset) m_everyRowHasOffset = false;
        m_sizeSoFar = std::min(m_sizeSoFar + *tensor.size, maxBytes);
        m_offsetsSoFar = std::min(m_offsetsSoFar + tensor.recordedOffset.value_or(0), maxBytes);
        m_lastsSoFar = std::min(m_lastsSoFar, maxStep - *tensor.last - 1) + *tensor.last;
        const TensorId id = addTensor(document(), std::move(tensor));
        if (!cell(Column::Shares).empty()) m_shares.emplace_back(id, withoutFormulaGuard(cell(Column::Shares)));
    }

    void readCells(Tensor& tensor) {
        tensor.first = number(Column::First);
        tensor.last = lastStep(*tensor.first);
        tensor.size = size(Column::Size);
        if (!cell(Column::Alignment).empty()) tensor.alignment = size(Column::Alignment);
        if (!cell(Column::Offset).empty()) tensor.recordedOffset = size(Column::Offset);
        if (!cell(Column::Arena).empty()) tensor.recordedArena = arenaNumber(number(Column::Arena));
        if (!cell(Column::Pool).empty()) tensor.pool = addPool(document(), withoutFormulaGuard(cell(Column::Pool)));
        if (!cell(Column::Gaps).empty()) document().gapsIgnored = true;
        orReject(validateTensor(document(), tensor));
    }

    // An offset in every row is a recorded plan. In only some rows, they are pins.
    void settleOffsets() {
        if (m_everyRowHasOffset || !m_header[Column::Offset]) return;
        for (const TensorId id : document().tensors.ids()) {
            Tensor& tensor = document().tensors.edit(id);
            tensor.pin = std::exchange(tensor.recordedOffset, std::nullopt);
        }
    }

    void warnOfLikePools() {
        std::set<PoolId> used;
        for (const Tensor& tensor : document().tensors) used.insert(tensor.pool);
        std::map<std::string, std::string> byLetters;
        for (const PoolId pool : used) {
            const std::string& name = document().pools[pool];
            std::string letters = lowerCased(name);
            std::erase_if(letters, [](unsigned char letter) { return std::ispunct(letter) || std::isspace(letter); });
            if (const auto [like, isNew] = byLetters.emplace(letters, name); !isNew)
                warn(fmt::format("{} and {} are taken as two pools", inQuotes(like->second), inQuotes(name)));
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
    CsvHeader m_header;
    CsvRows m_rows;
    DecimalMark m_mark;
    Import m_import;
    std::vector<std::pair<TensorId, std::string>> m_shares;
    std::vector<std::string> m_remarks;
    std::string m_rounded;  // The first number in a spreadsheet's scientific notation, with its place.
    std::size_t m_unnamed = 0;
    Bytes m_sizeSoFar = 0;
    Bytes m_offsetsSoFar = 0;
    Step m_lastsSoFar = 0;
    bool m_everyRowHasOffset = true;
};

}  // namespace

bool isCsv(std::string_view text) {
    return text.find('\0') == std::string_view::npos;
}

Import readCsv(std::string_view text, const ReadContext& context) {
    refuseOverlongTable(text);
    return CsvReader(text).read(context);
}

}  // namespace stowage
