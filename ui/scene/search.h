#pragma once

#include "ui/scene/scene.h"

namespace stowage::ui {

// What a typed query finds, best first: tensors of exactly that name; then, if it reads as a size, those that hold
// that offset; then those whose name contains it, and those made by an op whose name or type does. Case is ignored.
// An "@" in front of an offset keeps names that are numbers out of the way.
std::vector<ItemId> search(const Scene& scene, std::string_view query);

}  // namespace stowage::ui
