#pragma once

#include "core/tflite/program.h"

namespace stowage::tflite {

// Reads the FlexBuffer of a custom operator. Bytes of any other kind are the kernel's own affair, and give no options.
CustomOptions readCustomOptions(std::span<const std::uint8_t> stored);

}  // namespace stowage::tflite
