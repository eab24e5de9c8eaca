#include "core/io/csv/csv_totals.h"

#include "core/base/text.h"
#include "core/base/typed_number.h"

namespace stowage {

bool isTotalLabel(std::string_view label) {
    static constexpr auto words = std::to_array<std::string_view>(
        {"total",  "totals", "grand total", "subtotal",       "total size", "sum",  "all",
         "summe",  "gesamt", "ergebnis",    "gesamtergebnis", "somme",      "suma", "totale",
         "totaal", "Итого",  "Всего",       "合計",           "合计",       "总计", "합계"});
    if (label.ends_with(':')) label.remove_suffix(1);
    // Most names end in a digit, and no label does.
    if (!label.empty() && isDigit(label.back())) return false;
    return std::ranges::count(words, lowerCased(trimmed(label))) > 0;
}

void CsvTotals::Sums::add(const Tensor& tensor) {
    const auto addTo = [](std::int64_t& sum, std::int64_t more) { sum += std::min(more, maxBytes - sum); };
    const Lifetime life{*tensor.first, *tensor.last};
    span = count == 0 ? life : span.joined(life);
    ++count;
    addTo(steps.first, life.first);
    addTo(steps.last, std::max<Step>(life.last, 0));
    addTo(sizes, *tensor.size);
    addTo(offsets, tensor.recordedOffset.value_or(0));
}

bool CsvTotals::Sums::matches(const Tensor& row) const {
    // A sheet shows rounded sizes, and a sum of exclusive ends is higher by one a row.
    const bool summed = row.first == steps.first && (row.last == steps.last || row.last == steps.last + count - 1);
    const bool spanned = row.first == span.first && row.last == span.last;
    const bool isPlaced = row.recordedOffset && (row.recordedOffset != offsets || !summed);
    return count > 1 && std::abs(*row.size - sizes) <= sizes / 20 && (summed || spanned) && !isPlaced;
}

void CsvTotals::add(const Tensor& tensor) {
    m_all.add(tensor);
    m_section.add(tensor);
}

// Each row was rounded up to a whole byte, so the sheet's own sum may be lower by less than a byte a row.
bool CsvTotals::isSumOfSizes(Bytes size) const {
    const auto isSumOf = [size](const Sums& sums) {
        return sums.count > 1 && size <= sums.sizes && size > sums.sizes - sums.count;
    };
    return isSumOf(m_all) || isSumOf(m_section);
}

bool CsvTotals::isTotalRow(const Tensor& row) const {
    return m_all.matches(row) || m_section.matches(row);
}

}  // namespace stowage
