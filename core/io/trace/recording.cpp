#include "core/io/trace/recording.h"

namespace stowage::trace {

FrameId StackTable::add(Frame frame) {
    const auto nextId = static_cast<FrameId>(m_frames.size());
    return m_frames.try_emplace(std::move(frame), nextId).first->second;
}

StackId StackTable::add(const CallStack& stack) {
    const auto nextId = static_cast<StackId>(m_stacks.size());
    return m_stacks.try_emplace(stack, nextId).first->second;
}

void StackTable::moveInto(Trace& trace) {
    const auto drain = [](auto& ids, auto& list) {
        list.resize(ids.size());
        while (!ids.empty()) {
            auto entry = ids.extract(ids.begin());
            list[entry.mapped()] = std::move(entry.key());
        }
    };
    drain(m_frames, trace.frames);
    drain(m_stacks, trace.stacks);
}

Bytes checkedSize(std::uint64_t size, std::uint64_t address) {
    constexpr std::uint64_t roomToRound = 512;
    if (size >= maxBytes) reject("the size must be below the limit of 2^62 bytes");
    if (address > ~(size + roomToRound)) reject("the bytes at 0x{:x} run off the end of the address space", address);
    return static_cast<Bytes>(size);
}

}  // namespace stowage::trace
