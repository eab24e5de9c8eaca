#pragma once

#include <span>
#include <string_view>

namespace stowage {

struct BuiltInSample {
    std::string_view name;  // The path within the samples folder.
    std::string_view bytes;
};

// A lesson may open a sample, so the command carries them as the window does. embed_samples.cmake defines this.
std::span<const BuiltInSample> builtInSamples();

}  // namespace stowage
