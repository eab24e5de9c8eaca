#include "core/io/csv/tensor_rows.h"

#include "core/base/typed_number.h"
#include "core/io/csv/csv_text.h"
#include "core/io/import.h"

namespace stowage {

std::string writeTensorRows(const Solution& solution, std::span<const ItemId> items) {
    const Problem& problem = solution.problem();
    std::string text = "name\tsize\tfirst\tlast\toffset\tpool\tplanned at\n";
    for (const ItemId id : items) {
        const Item& item = problem.items[id];
        const Tensor* tensor = tensorOf(problem, id);
        text += fmt::format("{}\t{}\t{}\t{}\t{}\t{}\t{}\n", asCsvCell(nameOf(problem, id), '\t'), item.size,
                            item.life.first, item.life.last, tensor && tensor->pin ? std::to_string(*tensor->pin) : "",
                            asCsvCell(problem.document.pools[problem.blocks[item.block].pool], '\t'),
                            solution.placementOf(id).offset);
    }
    return text;
}

Result<Document> readTensorRows(std::string_view text) {
    std::string table(text);
    for (const char separator : {'\t', ','}) {
        CsvRows rows(text, separator);
        if (!rows.next() || rows.cells().size() < 4 || !parseWholeNumber(rows.cells()[2])) continue;
        table.insert(0, fmt::format("name{0}size{0}first{0}last{0}offset{0}pool{0}\n", separator));
        break;
    }
    return readDocumentBytes(table, "the clipboard").and_then([](ImportedDocument import) -> Result<Document> {
        for (const TensorId id : import.document.tensors.ids()) {
            Tensor& tensor = import.document.tensors.edit(id);
            if (!tensor.size || !tensor.first || !tensor.last)
                return fail("the clipboard: {} lacks a size, a first or a last step", inQuotes(tensor.name));
            if (tensor.recordedOffset) tensor.pin = std::exchange(tensor.recordedOffset, std::nullopt);
            tensor.details = {};  // The details refer to other tensors by their rows in the clipboard.
            tensor.freeRequested.reset();
        }
        return std::move(import.document);
    });
}

}  // namespace stowage
