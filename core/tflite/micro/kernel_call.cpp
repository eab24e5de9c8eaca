#include "core/tflite/micro/kernel_call.h"

namespace stowage::micro {

Bytes product(std::initializer_list<std::int64_t> factors) {
    constexpr Bytes most = Bytes{1} << 40;
    Bytes result = 1;
    for (const std::int64_t factor : factors)
        result = factor > 0 && result > most / factor ? most : result * std::max<std::int64_t>(factor, 0);
    return result;
}

std::int64_t countOf(const TensorShape& shape) {
    std::int64_t count = 1;
    for (const std::int64_t length : shape) {
        if (length < 0) return -1;
        count = product({count, length});
    }
    return count;
}

std::string describe(Operand operand) {
    return fmt::format("{} {}", operand.isOutput ? "output" : "input", operand.index);
}

bool KernelCall::has(Operand operand) const {
    const tflite::Operands& operands = operand.isOutput ? m_node.outputs : m_node.inputs;
    return operand.index < operands.size() && operands[operand.index];
}

TensorId KernelCall::idOf(Operand operand) const {
    if (!has(operand)) refuse("it lacks {}", describe(operand));
    return *(operand.isOutput ? m_node.outputs : m_node.inputs)[operand.index];
}

std::int64_t KernelCall::length(Operand operand, std::int64_t axis) const {
    const TensorShape& shape = m_model.shapes[idOf(operand)];
    const std::int64_t position = axis < 0 ? axis + std::ssize(shape) : axis;
    if (position < 0 || position >= std::ssize(shape)) refuse("{} has too few dimensions", describe(operand));
    if (shape[position] < 0) refuse("{} has no fixed shape", describe(operand));
    return shape[position];
}

std::int64_t KernelCall::count(Operand operand) const {
    const std::int64_t elements = countOf(m_model.shapes[idOf(operand)]);
    if (elements < 0) refuse("{} has no fixed shape", describe(operand));
    return elements;
}

std::int64_t KernelCall::customOption(std::string_view name) const {
    const auto option = tflite::customOptionOf(m_node, name);
    if (option < 0) refuse("its option {} is missing or negative", name);
    return *option;
}

void KernelCall::inspect(std::initializer_list<Operand> operands) {
    for (const Operand operand : operands) {
        if (has(operand)) m_arena.addTemporaryTensor(quantization(operand));
    }
}

void KernelCall::keep(TailUse use, Bytes size, std::int64_t times) {
    checkSize(size);
    if (times == 0) return;
    // After the first piece the tail is aligned, so each of the others takes the same.
    const Bytes others = product({alignUp(size, microAlignment), times - 1});
    checkSize(others);
    m_needs.tail[use] += m_arena.keep(size + others);
}

void KernelCall::requestScratch(Bytes size) {
    checkSize(size);
    m_needs.scratch.push_back(size);
}

void KernelCall::markAsEstimate(std::string_view reason) {
    m_model.estimateBecause = fmt::format("for {}, {}", inQuotes(m_needs.name), reason);
}

void KernelCall::failToInvoke(std::string cause) {
    if (m_invokeFailure.empty()) m_invokeFailure = std::move(cause);
}

void KernelCall::checkSize(Bytes size) const {
    if (size < 0 || size > mostBytesOfBuffer) refuse("its kernel would need a buffer of 2 GiB or more");
}

}  // namespace stowage::micro
