#pragma once

#include <cstdint>
#include <span>
#include <string>

namespace stowage::tflite {

// Returns the model with `offsets` as its OfflineMemoryAllocation and subgraph 0 reordered; `order` lists the
// operators' old positions. References in a FlatBuffer only point forwards, so a new root goes in front of the old
// file, and only the root's schema need be known. Rejects what it cannot carry over.
std::string withOfflinePlan(std::string_view model, std::span<const std::int32_t> offsets,
                            std::span<const std::uint32_t> order);

}  // namespace stowage::tflite
