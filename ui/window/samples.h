#pragma once

#include "core/model/options.h"

#include <array>
#include <string_view>

namespace stowage::ui {

// A file of the samples folder, which is built into the program.
struct Sample {
    std::string_view title;
    std::string_view path;
    std::array<std::pair<std::string_view, int>, 3> dims{};  // Unused entries have no name.
};

inline Options optionsOf(const Sample& sample) {
    Options options;
    for (const auto& [name, value] : sample.dims) {
        if (!name.empty()) options.dims[std::string(name)] = std::to_string(value);
    }
    return options;
}

inline constexpr std::string_view firstSample = ":/samples/unet.json";

inline constexpr std::array samples{
    Sample{"Five boxes", ":/samples/five_boxes.json"},
    Sample{"Residual block", ":/samples/residual_block.json"},
    Sample{"U-Net", firstSample},
    Sample{"Transformer block", ":/samples/transformer_block.json"},
    Sample{"TFLite: an image classifier", ":/samples/tflite/classifier.tflite"},
    Sample{"TFLite: a model for a microcontroller", ":/samples/tflite/shapes.tflite"},
    Sample{"ONNX: a U-Net of any size", ":/samples/onnx/unet.onnx", {{{"batch", 1}, {"height", 256}, {"width", 256}}}},
    Sample{"ONNX: a decoder in a loop", ":/samples/onnx/loop_decoder.onnx", {{{"batch", 1}, {"seq", 128}}}},
    Sample{"ONNX: a detector with unknown sizes", ":/samples/onnx/detector.onnx"},
    Sample{"PyTorch: out of memory by demand", ":/samples/traces/out_of_memory.pickle"},
    Sample{"PyTorch: a leak that fragments", ":/samples/traces/fragmented.pickle"},
    Sample{"PyTorch: training a transformer", ":/samples/traces/training_batch8.json.gz"},
    Sample{"PyTorch: that training, with too large a batch", ":/samples/traces/training_batch64_oom.json.gz"},
    Sample{"PyTorch: a profiler trace", ":/samples/traces/resnet18_infer.trace.json.gz"},
    Sample{"Views and two pools", ":/samples/views_and_pools.json"},
    Sample{"Fused convolution chain", ":/samples/fusion.json"},
    Sample{"Parallel branches", ":/samples/parallel.json"},
    Sample{"A loop that needs unrolling", ":/samples/loop.json"},
    Sample{"A choice of two branches", ":/samples/choice.json"},
    Sample{"Two devices", ":/samples/devices.json"},
    Sample{"Where the order matters", ":/samples/order.json"},
    Sample{"Where XNNPACK loses", ":/samples/xnnpack_loses.json"},
    Sample{"Where OpenVINO loses", ":/samples/openvino_loses.json"},
    Sample{"Where TFLite Micro loses", ":/samples/tflm_loses.json"},
    Sample{"Where greedy by breadth loses", ":/samples/breadth_loses.json"},
    Sample{"Where every greedy planner loses", ":/samples/greedy_loses.json"},
};

inline constexpr std::array scriptSamples{
    Sample{"First, best and worst fit on five holes", ":/samples/allocators/holes.json"},
    Sample{"PyTorch: gigabytes free, and no room", ":/samples/allocators/pytorch.json"},
    Sample{"TLSF: a block that fits is passed over", ":/samples/allocators/tlsf.json"},
    Sample{"BFC: regions that double", ":/samples/allocators/bfc.json"},
    Sample{"Buddy: the textbook exercise", ":/samples/buddy/textbook.json"},
    Sample{"Buddy: trimming", ":/samples/buddy/trimming.json"},
    Sample{"Buddy: a cascade of merges", ":/samples/buddy/cascade.json"},
    Sample{"Buddy: failure by fragmentation", ":/samples/buddy/fragmentation.json"},
};

}  // namespace stowage::ui
