#pragma once

#include "core/base/keywords.h"
#include "core/model/options.h"

#include <array>
#include <string_view>

namespace stowage::ui {

enum class SampleGroup : std::uint8_t { Basics, Models, Traces, Graphs, Planners, Allocators };
inline constexpr Keywords<SampleGroup, 6> sampleGroupTitles{
    {"First steps", "Real models", "PyTorch runs", "Order, loops and devices", "Where planners lose", "Allocators"}};

// A file of the samples folder, which is built into the program.
struct Sample {
    SampleGroup group;
    std::string_view title;
    std::string_view path;
    std::string_view shows;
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
    Sample{SampleGroup::Basics, "Five boxes", ":/samples/five_boxes.json", "The smallest problem worth planning"},
    Sample{SampleGroup::Planners, "First fit against best fit", ":/samples/first_and_best_fit.json",
           "Replay OpenVINO beside XNNPACK, under Compare"},
    Sample{SampleGroup::Basics, "Residual block", ":/samples/residual_block.json",
           "A skip connection keeps a tensor alive"},
    Sample{SampleGroup::Basics, "U-Net", firstSample, "Long skips, and what they cost at the peak"},
    Sample{SampleGroup::Basics, "Transformer block", ":/samples/transformer_block.json",
           "Attention and its temporaries"},
    Sample{SampleGroup::Models, "TFLite: an image classifier", ":/samples/tflite/classifier.tflite",
           "A model as its converter wrote it"},
    Sample{SampleGroup::Models, "TFLite: a model for a microcontroller", ":/samples/tflite/shapes.tflite",
           "Choose a target to count the whole arena"},
    Sample{SampleGroup::Models,
           "ONNX: a U-Net of any size",
           ":/samples/onnx/unet.onnx",
           "The plan follows the batch and the image size",
           {{{"batch", 1}, {"height", 256}, {"width", 256}}}},
    Sample{SampleGroup::Models,
           "ONNX: a decoder in a loop",
           ":/samples/onnx/loop_decoder.onnx",
           "A loop whose sizes depend on the sequence",
           {{{"batch", 1}, {"seq", 128}}}},
    Sample{SampleGroup::Models, "ONNX: a detector with unknown sizes", ":/samples/onnx/detector.onnx",
           "Sizes that depend on the data, for you to give"},
    Sample{SampleGroup::Models, "ExecuTorch: a speech enhancer", ":/samples/executorch/speech.pte",
           "Two methods, and a plan that Auto improves"},
    Sample{SampleGroup::Models, "XLA: a training step in JAX", ":/samples/xla/train_step-buffer-assignment.txt.gz",
           "The lines of the model that fill the peak"},
    Sample{SampleGroup::Traces, "PyTorch: out of memory by demand", ":/samples/traces/out_of_memory.pickle",
           "More is needed than the card has"},
    Sample{SampleGroup::Traces, "PyTorch: a leak that fragments", ":/samples/traces/fragmented.pickle",
           "Memory is free, but not in one piece"},
    Sample{SampleGroup::Traces, "PyTorch: training a transformer", ":/samples/traces/training_batch8.json.gz",
           "Parameters, gradients and activations over time"},
    Sample{SampleGroup::Traces, "PyTorch: that training, with too large a batch",
           ":/samples/traces/training_batch64_oom.json.gz", "What would have got it through"},
    Sample{SampleGroup::Traces, "PyTorch: a profiler trace", ":/samples/traces/resnet18_infer.trace.json.gz",
           "The allocations of ResNet-18 in inference"},
    Sample{SampleGroup::Basics, "Views and two pools", ":/samples/views_and_pools.json",
           "Tensors inside tensors, in two kinds of memory"},
    Sample{SampleGroup::Graphs, "Fused convolution chain", ":/samples/fusion.json",
           "Fused operators keep tensors out of memory"},
    Sample{SampleGroup::Graphs, "Parallel branches", ":/samples/parallel.json", "A plan that holds in every schedule"},
    Sample{SampleGroup::Graphs, "A loop that needs unrolling", ":/samples/loop.json",
           "Values that one iteration hands to the next"},
    Sample{SampleGroup::Graphs, "A choice of two branches", ":/samples/choice.json",
           "Branches that never run together share bytes"},
    Sample{SampleGroup::Graphs, "Two devices", ":/samples/devices.json", "An arena for each device"},
    Sample{SampleGroup::Graphs, "Where the order matters", ":/samples/order.json",
           "Another order of operators lowers the peak"},
    Sample{SampleGroup::Planners, "Where XNNPACK loses", ":/samples/xnnpack_loses.json",
           "XNNPACK's rule misses the best plan"},
    Sample{SampleGroup::Planners, "Where OpenVINO loses", ":/samples/openvino_loses.json",
           "OpenVINO's rule misses the best plan"},
    Sample{SampleGroup::Planners, "Where TFLite Micro loses", ":/samples/tflm_loses.json",
           "TFLite Micro's rule misses the best plan"},
    Sample{SampleGroup::Planners, "Where greedy by breadth loses", ":/samples/breadth_loses.json",
           "Taking the fullest step first misses the best plan"},
    Sample{SampleGroup::Planners, "Where every greedy planner loses", ":/samples/greedy_loses.json",
           "Only a search finds the best plan"},
    Sample{SampleGroup::Allocators, "First, best and worst fit on five holes", ":/samples/allocators/holes.json",
           "The textbook exercise, side by side"},
    Sample{SampleGroup::Allocators, "PyTorch: gigabytes free, and no room", ":/samples/allocators/pytorch.json",
           "The caching allocator fails with memory to spare"},
    Sample{SampleGroup::Allocators, "TLSF: a block that fits is passed over", ":/samples/allocators/tlsf.json",
           "The price of allocating in constant time"},
    Sample{SampleGroup::Allocators, "BFC: regions that double", ":/samples/allocators/bfc.json",
           "How TensorFlow's allocator grows"},
    Sample{SampleGroup::Allocators, "Buddy: the textbook exercise", ":/samples/buddy/textbook.json",
           "Blocks split in halves and merge again"},
    Sample{SampleGroup::Allocators, "Buddy: trimming", ":/samples/buddy/trimming.json",
           "The unused end of a block is given back"},
    Sample{SampleGroup::Allocators, "Buddy: a cascade of merges", ":/samples/buddy/cascade.json",
           "One free merges level after level"},
    Sample{SampleGroup::Allocators, "Buddy: failure by fragmentation", ":/samples/buddy/fragmentation.json",
           "Enough is free, but no block is large enough"},
};

}  // namespace stowage::ui
