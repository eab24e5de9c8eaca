#pragma once

#include "core/verify/solution.h"

// Tensors as rows that go to and from a spreadsheet through the clipboard.
namespace stowage {

// Writes tab-separated rows under a header. `offset` holds only pins; planned offsets are in a column that is not read.
std::string writeTensorRows(const Solution& solution, std::span<const ItemId> items);

// Reads any CSV table. Without a header the columns are name, size, first and last. Offsets are pins.
Result<Document> readTensorRows(std::string_view text);

}  // namespace stowage
