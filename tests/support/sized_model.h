#pragma once

#include "core/model/document.h"

namespace stowage::test {

// A model whose sizes are easy to reckon with, and whose dimensions are unbound:
//   x       batch × seq × 100 bytes
//   scores  batch × seq × total bytes, and unknown if seq is above 1,000
// The dimension `idle` changes nothing. With `picking`, two more tensors follow:
//   picked  unknown until it is given
//   doubled twice that
Document sizedModel(bool picking = false);

// With these dimensions bound as well.
Document bound(Document document, std::initializer_list<std::pair<std::string, std::string>> dims);

}  // namespace stowage::test
