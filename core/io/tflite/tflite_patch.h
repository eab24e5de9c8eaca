#pragma once

#include <cstdint>
#include <span>
#include <string>

namespace stowage::tflite {

// The model with these offsets as its OfflineMemoryAllocation, and the operators of subgraph 0 in this order of their
// old positions. References in a FlatBuffer only point forwards, so a new root goes in front of the old file, and no
// part of the schema need be known beyond the root. Rejects what it cannot carry over.
std::string withOfflinePlan(std::string_view model, std::span<const std::int32_t> offsets,
                            std::span<const std::uint32_t> order);

}  // namespace stowage::tflite
