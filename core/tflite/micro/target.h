#pragma once

#include "core/model/runtime_needs.h"

// The builds of TensorFlow Lite Micro whose arenas Stowage knows.
namespace stowage::micro {

// How the compiler lays out structures. Compilers for bare-metal Arm make each enum as small as they can.
enum class Abi : std::uint8_t { ShortEnums32, Plain32, Plain64 };

// The vector instructions by which a kernel library chooses among its kernels.
enum class Simd : std::uint8_t { None, Dsp, Helium };

struct Kernel;

struct KernelLibrary {
    std::string_view title;
    std::string_view version;
    std::span<const Kernel> (*tunedKernels)() = nullptr;  // They replace the reference kernels of the same types.
};

struct Target {
    std::string_view id;
    std::string_view devices;
    Abi abi{};
    const KernelLibrary* library = nullptr;
    Simd simd = Simd::None;
    std::string_view measuredOn;
};

std::span<const Target> targets();
Result<const Target*> findTarget(std::string_view id);

}  // namespace stowage::micro
