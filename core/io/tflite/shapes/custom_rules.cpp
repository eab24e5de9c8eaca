// Custom operators that come with TFLite.
#include "core/io/tflite/shapes/rules.h"
#include "core/tflite/codes.h"

namespace stowage::tflite {
namespace {

std::int64_t customOption(const Call& call, const char* name) {
    const auto option = customOptionOf(call.node(), name);
    if (!option) cannotRun("it lacks the option {}", name);
    return *option;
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
