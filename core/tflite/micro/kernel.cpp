#include "core/tflite/micro/kernel.h"

namespace stowage::micro {
namespace {

const Kernel* findIn(std::span<const Kernel> kernels, std::string_view type) {
    const auto kernel = std::ranges::find(kernels, type, &Kernel::type);
    return kernel == kernels.end() ? nullptr : &*kernel;
}

}  // namespace

const Kernel* findKernel(const Target& target, const tflite::Node& node) {
    if (node.isCustom) return findIn(customKernels(), node.type);
    const auto tunedKernels = target.library->tunedKernels;
    const Kernel* tuned = tunedKernels ? findIn(tunedKernels(), node.type) : nullptr;
    return tuned ? tuned : findReferenceKernel(node.type);
}

const Kernel* findReferenceKernel(std::string_view type) {
    for (const auto family :
         {windowKernels, elementWiseKernels, layoutKernels, matrixKernels, reducingKernels, controlKernels}) {
        if (const Kernel* kernel = findIn(family(), type)) return kernel;
    }
    return nullptr;
}

}  // namespace stowage::micro
