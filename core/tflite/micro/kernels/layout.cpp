// The kernels that move, pick or repeat elements without computing new ones.
#include "core/tflite/micro/kernels/steps.h"

#include <bit>

namespace stowage::micro {
namespace {

void concatenation(KernelCall& call) {
    constexpr std::size_t mostInputs = 10;
    const std::size_t inputs = call.node().inputs.size();
    if (call.options<tflite::ConcatenationOptionsT>().activation != 0)
        call.refuse("it may not have a fused activation");
    if (inputs > mostInputs) call.refuse("it has {} inputs, and the kernel takes at most {}", inputs, mostInputs);
    for (std::size_t index = 0; index < inputs; ++index) {
        requireSameType(call, in(index), out(0));
        if (isOneOf(call, i8) && !isQuantizedAlike(call, in(index), out(0)))
            call.refuse("its inputs must have the scale and zero point of its result");
    }
}

void embeddingLookup(KernelCall& call) {
    constexpr PerAbi dataSize{8, 16};
    requireType(call, isOneOf(call, i8, in(1)) ? f32 | i8 : f32, out(0));
    copyResultShape(call);
    call.keep(TailUse::Bookkeeping, dataSize.on(call.target()));
}

void mirrorPad(KernelCall& call) {
    call.requestScratch(intSize * call.rank(in(0)));
    call.requestScratch(intSize * call.rank(in(0)));
}

void padValue(KernelCall& call) {
    if (!call.has(in(2))) return;
    requireSameType(call, in(0), in(2));
    if (isOneOf(call, i8) && !isQuantizedAlike(call, in(2), out(0)))
        call.refuse("its padding value must have the scale and zero point of its result");
}

void reshape(KernelCall& call) {
    if (std::ranges::count(call.stored(out(0)).shape, -1) > 0) copyResultShape(call);
}

void resizeBilinear(KernelCall& call) {
    const auto options = call.options<tflite::ResizeBilinearOptionsT>();
    if (options.align_corners && options.half_pixel_centers)
        call.refuse("it may not have both align_corners and half_pixel_centers");
}

void squeeze(KernelCall& call) {
    if (call.elementSize(in(0)) != call.elementSize(out(0))) call.failToInvoke("its result has another type");
}

void stridedSlice(KernelCall& call) {
    const auto shrunk = static_cast<std::uint32_t>(call.options<tflite::StridedSliceOptionsT>().shrink_axis_mask);
    if (call.rank(out(0)) > call.rank(in(0)) - std::popcount(shrunk)) call.refuse("the kernel cannot add an axis");
}

constexpr KernelStep spaceAndBatch = steps<inspectEnds, rankWithin<3, 4>, sameType<>, runs<f32 | i8>>;
constexpr KernelStep spaceAndDepth = steps<inspectEnds, sameType<>, takes<f32 | i8>, copyResultShape>;
constexpr KernelStep gather = steps<inspectAll, takes<f32 | i8>, takes<i32, in(1)>, copyResultShape>;
constexpr KernelStep resize = steps<inspectAll, rankWithin<4, 4>, takes<i32, in(1)>, constant<in(1)>>;
constexpr KernelStep pad = steps<inspectAll, sameType<>, rankWithin<0, 5>, constant<in(1)>, takes<i32, in(1)>, padValue,
                                 runs<f32 | i8 | i16 | i32>>;

}  // namespace

std::span<const Kernel> layoutKernels() {
    // clang-format off
    static constexpr auto kernels = std::to_array<Kernel>({
        {"BATCH_TO_SPACE_ND",    noOptions,      0,  spaceAndBatch},
        {"BROADCAST_ARGS",       noOptions,      0,  steps<inspectAll, takes<i32 | i64>, sameType<>>},
        {"BROADCAST_TO",         noOptions,      0,  steps<inspectAll, sameType<>, constant<in(1)>,
                                                           rankWithin<0, 5, out(0)>>},
        {"CONCATENATION",        intOptions(2),  {24, 40},
                                                     steps<inspectEnds, inspectInputs, concatenation, symmetricInt16,
                                                           takes<f32 | i8 | i16 | i32 | i64 | boolean>, rankWithin<0, 6>>},
        {"DEPTH_TO_SPACE",       intOptions(1),  0,  spaceAndDepth},
        {"DYNAMIC_UPDATE_SLICE", noOptions,      0,  steps<inspectAll, sameType<in(0), in(1)>, takes<i32 | i64, in(2)>,
                                                           runs<f32 | i8 | i16 | i32>>},
        {"EMBEDDING_LOOKUP",     noOptions,      0,  steps<inspectAll, takes<i32>, takes<f32 | i8, in(1)>,
                                                           embeddingLookup>},
        {"EXPAND_DIMS",          noOptions,      0,  steps<inspectAll, constant<in(1)>, takes<i32, in(1)>,
                                                           runs<f32 | i8 | i16>>},
        {"FILL",                 noOptions,      0,  steps<inspectAll, constant<in(0)>, sameType<in(1)>,
                                                           runs<f32 | i8 | i32, in(1)>>},
        {"GATHER",               intOptions(2),  0,  gather},
        {"GATHER_ND",            noOptions,      0,  gather},
        {"MIRROR_PAD",           enumOptions(1), 20, steps<inspectAll, mirrorPad, runs<f32 | i8, out(0)>>},
        {"PACK",                 intOptions(2),  0,  runs<f32 | i8 | i16 | i32 | i64, out(0)>},
        {"PAD",                  noOptions,      56, pad},
        {"PADV2",                noOptions,      56, pad},
        {"RESHAPE",              intOptions(9),  0,  steps<inspectEnds, reshape, sameType<>>},
        {"RESIZE_BILINEAR",      flagOptions(2), 0,  steps<resize, resizeBilinear, runs<f32 | i8, out(0)>>},
        {"RESIZE_NEAREST_NEIGHBOR",
                                 flagOptions(2), 0,  steps<resize, runs<f32 | i8 | i16, out(0)>>},
        {"REVERSE_V2",           noOptions,      0,  steps<inspectAll, takes<f32 | i8 | u8 | i16 | i32 | i64 | boolean>,
                                                           takes<i32, in(1)>, sameType<>, rankWithin<0, 6>>},
        {"SHAPE",                enumOptions(1), 0,  runs<i32, out(0)>},
        {"SLICE",                noOptions,      0,  steps<inspectAll, sameType<>, rankWithin<0, 5>,
                                                           runs<f32 | i8 | i16 | i32 | boolean>>},
        {"SPACE_TO_BATCH_ND",    noOptions,      4,  spaceAndBatch},
        {"SPACE_TO_DEPTH",       intOptions(1),  0,  spaceAndDepth},
        {"SPLIT",                intOptions(1),  0,  steps<inspect<in(0)>, constant<in(0)>,
                                                           runs<f32 | i8 | i16 | i32, in(1)>>},
        {"SPLIT_V",              intOptions(1),  0,  steps<inspect<in(2)>, constant<in(2)>, runs<f32 | i8 | i16 | i32>>},
        {"SQUEEZE",              intOptions(9),  0,  steps<inspectEnds, squeeze>},
        {"STRIDED_SLICE",        intOptions(6),  84, steps<inspectAll, rankWithin<0, 4>, constant<in(1)>, constant<in(2)>,
                                                           constant<in(3)>, stridedSlice,
                                                           runs<f32 | i8 | i16 | i32 | boolean, out(0)>>},
        {"TRANSPOSE",            noOptions,      0,  steps<inspectAll, rankWithin<0, 5>, sameType<>, constant<in(1)>,
                                                           runs<f32 | i8 | i16>>},
        {"UNPACK",               intOptions(2),  0,  runs<f32 | i8 | i16 | i32>},
    });
    // clang-format on
    return kernels;
}

}  // namespace stowage::micro
