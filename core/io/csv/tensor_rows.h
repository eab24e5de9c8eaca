#pragma once

#include "core/verify/solution.h"

// Tensors as rows that go to and from a spreadsheet through the clipboard.
namespace stowage {

// Tab-separated, under a header. `offset` holds pins only; where the plan put each is in a column that is not read.
std::string writeTensorRows(const Solution& solution, std::span<const ItemId> items);

// Any table that the CSV reader takes. Without a header the columns are name, size, first and last. Offsets are pins.
Result<Document> readTensorRows(std::string_view text);

}  // namespace stowage
