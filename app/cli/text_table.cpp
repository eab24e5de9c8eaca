#include "app/cli/text_table.h"

#include <fmt/format.h>

#include <algorithm>

namespace stowage {

std::string formatTable(const std::vector<TextRow>& rows, std::string_view alignment) {
    std::vector<std::size_t> widths(alignment.size());
    for (const TextRow& row : rows) {
        for (std::size_t column = 0; column < row.size(); ++column)
            widths[column] = std::max(widths[column], row[column].size());
    }
    std::string table;
    for (const TextRow& row : rows) {
        for (std::size_t column = 0; column < row.size(); ++column) {
            table += alignment[column] == '>' ? fmt::format("  {:>{}}", row[column], widths[column])
                                              : fmt::format("  {:<{}}", row[column], widths[column]);
        }
        table.erase(table.find_last_not_of(' ') + 1);
        table += '\n';
    }
    return table;
}

}  // namespace stowage
