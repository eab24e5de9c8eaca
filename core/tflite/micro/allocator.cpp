#include "core/tflite/micro/allocator.h"

namespace stowage::micro {
namespace {

constexpr PerAbi fullTensorSize{32, 40, 64};
constexpr PerAbi quantizationSize{12, 24};
constexpr PerAbi scratchRequestSize{12, 16};
constexpr PerAbi allocationInfoSize{24, 32};
constexpr Bytes plannerEntrySize = 40;
constexpr std::int64_t mostRequestsOfOperator = 12;

}  // namespace

LoadingArena::LoadingArena(const Target& target) : m_target(target) {}

Bytes LoadingArena::keep(Bytes size, Bytes alignment) {
    const Bytes before = std::exchange(m_tail, alignUp(m_tail + size, alignment));
    m_peak = std::max(m_peak, m_bottom - m_unread + m_tail);
    return m_tail - before;
}

Bytes LoadingArena::keepTensor(const tflite::Quantization& quantization) {
    const Bytes pointer = pointerSize.on(m_target);
    Bytes growth = keep(fullTensorSize.on(m_target), pointer);
    if (quantization.channels == 0) return growth;
    growth += keep(quantizationSize.on(m_target), pointer);
    return growth + keep(intArraySize(quantization.channels), intSize);
}

void LoadingArena::addTemporaryTensor(const tflite::Quantization& quantization) {
    const Bytes pointer = pointerSize.on(m_target);
    addTemporary(fullTensorSize.on(m_target), pointer);
    if (quantization.channels == 0) return;
    addTemporary(quantizationSize.on(m_target), pointer);
    addTemporary(intArraySize(quantization.channels), intSize);
    // Kernels read the zero point from the tensor itself, so its list and the quantized axis before that go unread.
    m_unread = pointer + intArraySize(quantization.channels);
}

void LoadingArena::startOperator(std::int64_t earlierRequests) {
    m_bottom = 0;
    addTemporary(scratchRequestSize.on(m_target) * (earlierRequests + mostRequestsOfOperator), 1);
}

void LoadingArena::listForPlanner(std::int64_t subgraphs, std::int64_t tensorsAndRequests) {
    const Bytes pointer = pointerSize.on(m_target);
    addTemporary(pointer * subgraphs, pointer);
    addTemporary(allocationInfoSize.on(m_target) * tensorsAndRequests, pointer);
}

void LoadingArena::plan(std::int64_t buffers) {
    const Bytes bothEnds = alignUp(m_bottom, microAlignment) + alignUp(m_tail, microAlignment);
    m_peak = std::max(m_peak, bothEnds + plannerEntrySize * buffers);
    m_bottom = 0;
}

void LoadingArena::addTemporary(Bytes size, Bytes alignment) {
    m_bottom = alignUp(m_bottom, alignment) + size;
    m_unread = 0;
    m_peak = std::max(m_peak, m_bottom + m_tail);
}

}  // namespace stowage::micro
