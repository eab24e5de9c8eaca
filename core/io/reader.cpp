#include "core/io/reader.h"

namespace stowage {

void ReadProgress::tick(std::size_t done) {
    constexpr std::uint32_t ticksBetweenReports = 8192;
    if (m_ticks++ % ticksBetweenReports != 0) return;
    if (m_context.stop.stop_requested()) throw ReadError(cancelled().value());
    if (m_context.onProgress) m_context.onProgress(m_from + static_cast<double>(done) * m_rate);
}

TensorId addTensor(Document& document, Tensor tensor) {
    if (document.tensors.size() >= maxTensors) reject("the limit is {}", counted(maxTensors, "tensor"));
    return document.tensors.append(std::move(tensor));
}

OpId addOp(Document& document, Op op) {
    if (document.ops.size() >= maxOps) reject("the limit is {}", counted(maxOps, "op"));
    return document.ops.append(std::move(op));
}

PoolId addPool(Document& document, std::string_view name) {
    constexpr std::size_t maxPools = 4096;
    if (name.empty() || name == allPools) reject("{} cannot be the name of a pool", inQuotes(name));
    const PoolId pool = findOrAddPool(document, name);
    // The default pool is always there, so it does not count.
    if (document.pools.size() - 1 > maxPools) reject("the limit is {}", counted(maxPools, "pool"));
    return pool;
}

void shareWith(Document& document, TensorId tensor, TensorId base) {
    const auto placeOf = [](const Tensor& placed) {
        return placed.recordedOffset ? placed.recordedOffset : placed.pin;
    };
    const auto baseOffset = placeOf(document.tensors[base]);
    Tensor& view = document.tensors.edit(tensor);
    TensorDetails details = *view.details;
    details.viewOf = base;
    if (baseOffset && placeOf(view)) details.viewOffset = *placeOf(view) - *baseOffset;
    const Tensor& owner = document.tensors[base];
    if (details.viewOffset < 0 || view.recordedArena != owner.recordedArena)
        reject("tensor {} lies outside {}, whose bytes it shares", inQuotes(view.name), inQuotes(owner.name));
    view.details = std::move(details);
}

std::uint32_t arenaNumber(std::int64_t number) {
    if (number < 0 || std::cmp_greater(number, maxTensors)) reject("{} is not the number of an arena", number);
    return static_cast<std::uint32_t>(number);
}

}  // namespace stowage
