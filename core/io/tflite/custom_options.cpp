#include "core/io/tflite/custom_options.h"

#include <flatbuffers/flexbuffers.h>

namespace stowage::tflite {

CustomOptions readCustomOptions(std::span<const std::uint8_t> stored) {
    constexpr std::size_t mostBytes = 4096;  // A delegate keeps a whole compiled model there.
    if (stored.size() > mostBytes) return {};
    const std::vector<std::uint8_t> aligned(stored.begin(), stored.end());
    if (!flexbuffers::VerifyBuffer(aligned.data(), aligned.size())) return {};
    const flexbuffers::Map map = flexbuffers::GetRoot(aligned).AsMap();
    CustomOptions options;
    for (std::size_t index = 0; index < std::min(map.Keys().size(), map.size()); ++index) {
        const flexbuffers::Reference value = map.Values()[index];
        if (value.IsIntOrUint()) options.emplace(map.Keys()[index].AsKey(), value.AsInt32());
    }
    return options;
}

}  // namespace stowage::tflite
