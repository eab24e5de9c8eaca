// Custom operators that come with TFLite.
#include "core/io/tflite/shapes/rules.h"
#include "core/io/tflite/tflite_codes.h"

#include <flatbuffers/flexbuffers.h>

namespace stowage::tflite {
namespace {

std::int64_t customOption(const Call& call, const char* name) {
    const std::vector<std::uint8_t>& bytes = call.node().customOptions;
    if (!flexbuffers::VerifyBuffer(bytes.data(), bytes.size())) cannotRun("its options cannot be read");
    const flexbuffers::Reference option = flexbuffers::GetRoot(bytes).AsMap()[name];
    if (!option.IsIntOrUint()) cannotRun("it lacks the option {}", name);
    return option.AsInt32();
}

// The results are the boxes, their classes, their scores and their number. The kernel makes them all float32.
void detectionPostProcess(Call& call) {
    const std::int64_t rows = customOption(call, "max_detections") * customOption(call, "max_classes_per_detection");
    const auto shapes = std::to_array<TensorShape>({{1, rows, 4}, {1, rows}, {1, rows}, {1}});
    for (std::size_t index = 0; index < shapes.size(); ++index) {
        call.result(index).type = float32Type;
        call.setResultAt(index, shapes[index]);
    }
}

}  // namespace

std::span<const Rule> customRules() {
    // clang-format off
    static constexpr auto rules = std::to_array<Rule>({
        {"TFLite_Detection_PostProcess", detectionPostProcess},
    });
    // clang-format on
    return rules;
}

}  // namespace stowage::tflite
