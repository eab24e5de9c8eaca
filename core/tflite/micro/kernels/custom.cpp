// The custom operators that come with TFLite Micro, most of them in its signal library.
#include "core/tflite/micro/kernels/steps.h"

namespace stowage::micro {
namespace {

void detectionScratch(KernelCall& call) {
    const std::int64_t boxes = call.length(in(0), 1);
    const std::int64_t detections = call.customOption("max_detections");
    const std::int64_t classes = call.customOption("num_classes");
    const auto requestForEachBox = [&](std::int64_t numbers) {
        call.requestScratch(product({boxes, numbers, intSize}));
    };
    call.requestScratch(boxes);
    requestForEachBox(4);
    call.requestScratch(product({call.length(in(1), 1), call.length(in(1), 2), intSize}));
    for (const std::int64_t numbers : std::initializer_list<std::int64_t>{
             1, 1, detections, detections, 1, detections, std::max(classes, detections), std::min(boxes, detections)})
        requestForEachBox(numbers);
}

// Each result is unpacked from two inputs. The second names the method in its first byte.
void decode(KernelCall& call) {
    constexpr std::array stateSizes{PerAbi{36, 72}, PerAbi{28, 56}, PerAbi{40, 80}};  // Table, Huffman and pruning.
    constexpr std::size_t pruning = 2;
    const std::size_t results = call.node().outputs.size();
    call.keep(TailUse::Bookkeeping, pointerSize.on(call.target()) * static_cast<Bytes>(results));
    for (std::size_t index = 0; index < results; ++index) {
        const std::size_t method = call.stored(in(2 * index + 1)).firstByte;
        if (method >= stateSizes.size()) call.refuse("the kernel does not know compression method {}", method);
        call.keep(TailUse::Bookkeeping, stateSizes.at(method).on(call.target()));
        const tflite::Quantization& quantization = call.quantization(out(index));
        if (method == pruning && quantization.channels > 1 && quantization.hasNonZeroPoint)
            call.keep(TailUse::PerChannel, quantization.channels);
        // The kernel reads the zero points after it has kept its state, so they are counted last, and in full.
        call.inspect({in(2 * index), in(2 * index + 1), out(index)});
    }
}

// A circular buffer of int16 stores each sample twice, so that any stretch of it can be read in one piece.
Bytes circularBufferSize(const KernelCall& call, std::int64_t capacity) {
    constexpr PerAbi headerSize{24, 40};
    return headerSize.on(call.target()) + product({capacity, 2, sizeof(std::int16_t)});
}

std::int64_t rowsOf(const KernelCall& call, std::int64_t rowLength) {
    return call.count(in(0)) / std::max<std::int64_t>(rowLength, 1);
}

void keepCircularBuffers(KernelCall& call, std::int64_t capacity) {
    const std::int64_t rows = rowsOf(call, call.length(in(0), -1));
    call.keep(TailUse::Bookkeeping, rows * pointerSize.on(call.target()), 2);
    call.keep(TailUse::Variables, circularBufferSize(call, capacity), rows);
}

void delay(KernelCall& call) {
    keepCircularBuffers(call, call.length(in(0), -1) + call.customOption("delay_length"));
}

void framer(KernelCall& call) {
    const std::int64_t step = call.customOption("frame_step");
    if (step == 0 || call.length(in(0), -1) % step != 0) call.refuse("its input must hold whole frame steps");
    keepCircularBuffers(call, alignUp(call.customOption("frame_size"), step));
}

void overlapAdd(KernelCall& call) {
    const std::int64_t frameSize = call.length(in(0), -1);
    const std::int64_t rows = rowsOf(call, product({frameSize, call.length(in(0), -2)}));
    call.keep(TailUse::Bookkeeping, rows * pointerSize.on(call.target()));
    call.keep(TailUse::Variables, frameSize * call.elementSize(in(0)), rows);
}

void initStacker(KernelCall& call) {
    const std::int64_t frames =
        call.customOption("stacker_left_context") + call.customOption("stacker_right_context") + 1;
    call.keep(TailUse::Variables, circularBufferSize(call, product({call.customOption("num_channels"), frames})));
}

void initFilterBank(KernelCall& call) {
    call.keep(TailUse::KernelBuffers, (call.customOption("num_channels") + 1) * Bytes{sizeof(std::uint64_t)});
}

void initSpectralSubtraction(KernelCall& call) {
    call.keep(TailUse::Variables, call.customOption("num_channels") * intSize);
}

// KISS FFT does a real transform as a complex one of half the length, with twiddle factors and a work area.
Bytes fftStateSize(const KernelCall& call) {
    constexpr PerAbi headersSize{276, 288};
    const std::int64_t half = call.customOption("fft_length") / 2;
    return headersSize.on(call.target()) + (half + half * 3 / 2) * 2 * call.elementSize(in(0));
}

void initRfft(KernelCall& call) {
    call.keep(TailUse::KernelBuffers, fftStateSize(call));
}

// The inverse transform of float32 adds the length and a pointer to the state.
void initIrfft(KernelCall& call) {
    const Bytes extra = isOneOf(call, f32) ? 2 * pointerSize.on(call.target()) : 0;
    call.keep(TailUse::KernelBuffers, fftStateSize(call) + extra);
}

void rfftScratch(KernelCall& call) {
    call.requestScratch(call.customOption("fft_length") * call.elementSize(in(0)));
}

template <Types input, Types output>
constexpr KernelStep converts = steps<inspectAll, takes<input>, takes<output, out(0)>>;

constexpr KernelStep fft = steps<inspectAll, takes<f32 | i16 | i32>, sameType<>>;

}  // namespace

std::span<const Kernel> customKernels() {
    // clang-format off
    static constexpr auto kernels = std::to_array<Kernel>({
        {"CIRCULAR_BUFFER",              noOptions, 8,        converts<i8, i8>},
        {"SignalDelay",                  noOptions, {20, 32}, steps<converts<i16, i16>, delay>},
        {"SignalEnergy",                 noOptions, 8,        converts<i16, u32>},
        {"SignalFftAutoScale",           noOptions, 0,        converts<i16, i16>},
        {"SignalFilterBank",             noOptions, {36, 64}, converts<u32, u64>, initFilterBank},
        {"SignalFilterBankLog",          noOptions, 8,        converts<u32, i16>},
        {"SignalFilterBankSpectralSubtraction",
                                         noOptions, {44, 56}, converts<u32, u32>, initSpectralSubtraction},
        {"SignalFilterBankSquareRoot",   noOptions, 0,        converts<u64, u32>},
        {"SignalFramer",                 noOptions, {28, 40}, steps<converts<i16, i16>, framer>},
        {"SignalIrfft",                  noOptions, {24, 32}, fft, initIrfft},
        {"SignalOverlapAdd",             noOptions, {24, 32}, steps<converts<f32 | i16, f32 | i16>, overlapAdd>},
        {"SignalPCAN",                   noOptions, 4,        converts<u32, u32>},
        {"SignalRfft",                   noOptions, {32, 48}, steps<fft, rfftScratch>, initRfft},
        {"SignalStacker",                noOptions, {36, 56}, converts<i16, i16>, initStacker},
        {"SignalWindow",                 noOptions, 8,        converts<i16, i16>},
        {"TFLM_DECODE",                  noOptions, 0,        decode},
        {"TFLite_Detection_PostProcess", noOptions, 112,      steps<inspectInputs, detectionScratch, runs<f32>,
                                                                    runs<f32, in(1)>>},
    });
    // clang-format on
    return kernels;
}

}  // namespace stowage::micro
