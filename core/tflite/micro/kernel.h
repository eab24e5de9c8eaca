#pragma once

#include "core/tflite/micro/kernel_call.h"

// What each kernel of TFLite Micro takes of the arena and asks of its operands, as a table for each family of kernels.
namespace stowage::micro {

// The structure into which the runtime parses an operator's options.
struct ParsedOptions {
    PerAbi size;
    PerAbi alignment = 1;
};

inline constexpr ParsedOptions noOptions;

constexpr ParsedOptions intOptions(Bytes count) {
    return {intSize * count, intSize};
}

constexpr ParsedOptions flagOptions(Bytes count) {
    return {count, 1};
}

// Flags that follow an enum are padded to its size, and count as one more.
constexpr ParsedOptions enumOptions(Bytes count) {
    return {{count, intSize * count, intSize * count}, {1, intSize, intSize}};
}

using KernelStep = void (*)(KernelCall&);

struct Kernel {
    std::string_view type;
    ParsedOptions options;
    PerAbi data;  // The fixed structure that the kernel's Init function keeps, if any.
    KernelStep prepare = nullptr;
    KernelStep init = nullptr;  // Only a kernel whose Init function keeps more than `data` has this.
};

// Returns null if the target has no kernel for the operator.
const Kernel* findKernel(const Target& target, const tflite::Node& node);
const Kernel* findReferenceKernel(std::string_view type);

std::span<const Kernel> elementWiseKernels();
std::span<const Kernel> layoutKernels();
std::span<const Kernel> windowKernels();
std::span<const Kernel> matrixKernels();
std::span<const Kernel> reducingKernels();
std::span<const Kernel> controlKernels();
std::span<const Kernel> customKernels();

std::span<const Kernel> cmsisNnKernels();
std::span<const Kernel> espNnKernels();

}  // namespace stowage::micro
