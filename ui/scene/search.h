#pragma once

#include "ui/scene/scene.h"

namespace stowage::ui {

// Returns the items that match a query, best first: those of exactly that name; then, if the query reads as a size,
// those that hold that offset; then those whose name contains it; then those made by an op whose name or type does;
// then those whose source line, module or call stack does. Case is ignored. An "@" in front of an offset keeps it from
// matching names that are numbers.
std::vector<ItemId> search(const Scene& scene, std::string_view query);

}  // namespace stowage::ui
