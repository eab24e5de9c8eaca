#include "core/tflite/micro/target.h"

#include "core/tflite/micro/kernel.h"

namespace stowage::micro {
namespace {

constexpr KernelLibrary reference{"reference", "TFLite Micro 90b983c"};
constexpr KernelLibrary cmsisNn{"CMSIS-NN", "TFLite Micro 90b983c with CMSIS-NN 4ab83cc", cmsisNnKernels};
constexpr KernelLibrary espNn{"ESP-NN", "esp-tflite-micro 99f49e1 with ESP-NN d45b843", espNnKernels};

constexpr std::string_view standIn = "32-bit x86, as a stand-in";

// clang-format off
constexpr auto targetTable = std::to_array<Target>({
    {"reference-arm", "Any Cortex-M",         Abi::ShortEnums32, &reference, Simd::None,   "an emulated Arm board"},
    {"cmsis-nn",      "Cortex-M0 to M3, M23", Abi::ShortEnums32, &cmsisNn,   Simd::None,   "an emulated Arm board"},
    {"cmsis-nn-dsp",  "Cortex-M4, M7, M33",   Abi::ShortEnums32, &cmsisNn,   Simd::Dsp,    "an emulated Arm board"},
    {"cmsis-nn-mve",  "Cortex-M55, M85",      Abi::ShortEnums32, &cmsisNn,   Simd::Helium, "an emulated Arm board"},
    {"reference-32",  "RISC-V, Xtensa",       Abi::Plain32,      &reference, Simd::None,   standIn},
    {"esp-nn-s3",     "ESP32-S3",             Abi::Plain32,      &espNn,     Simd::None,   standIn},
    {"reference-64",  "A desktop",            Abi::Plain64,      &reference, Simd::None,   "x86-64"},
});
// clang-format on

}  // namespace

std::span<const Target> targets() {
    return targetTable;
}

Result<const Target*> findTarget(std::string_view id) {
    const std::string wanted = lowerCased(trimmed(id));
    std::vector<std::string> ids;
    for (const Target& target : targetTable) {
        if (target.id == wanted) return &target;
        ids.emplace_back(target.id);
    }
    return fail("there is no target {}; choose {}", inQuotes(id), listed(ids, "or"));
}

}  // namespace stowage::micro
