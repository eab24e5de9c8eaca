#include "core/alloc/heap_allocator.h"

#include <utility>

namespace stowage {

void HeapAllocator::release(const Place& place, Bytes /*size*/) {
    setState(place.handle, State::Free);
    index(coalesce(place.handle));
}

HeapAllocator::BlockRef HeapAllocator::addSegment(Bytes size, State state) {
    const BlockRef block = addNode({.size = size, .segment = m_segments++, .state = State::Unmapped});
    if (state != State::Unmapped) setState(block, state);
    return block;
}

void HeapAllocator::removeSegment(BlockRef wholeSegment) {
    if (at(wholeSegment).state != State::Unmapped) setState(wholeSegment, State::Unmapped);
    m_unusedNodes.push_back(wholeSegment);
}

HeapAllocator::BlockRef HeapAllocator::split(BlockRef block, Bytes size) {
    if (at(block).state != State::Unmapped) recordAbout(block, Moment::Kind::Split, size);
    Node rest = at(block);
    rest.address += size;
    rest.size -= size;
    rest.below = block;
    const BlockRef added = addNode(rest);
    if (rest.above != noBlock) m_nodes[rest.above].below = added;
    m_nodes[block].above = added;
    m_nodes[block].size = size;
    return added;
}

HeapAllocator::BlockRef HeapAllocator::coalesce(BlockRef block) {
    const State state = at(block).state;
    if (const BlockRef below = at(block).below; hasState(below, state)) {
        unindex(below);
        absorbAbove(below);
        block = below;
    }
    if (const BlockRef above = at(block).above; hasState(above, state)) {
        unindex(above);
        absorbAbove(block);
    }
    return block;
}

void HeapAllocator::setState(BlockRef block, State state) {
    const State before = std::exchange(m_nodes[block].state, state);
    if (before == State::Unmapped) {
        m_reserved += at(block).size;
        recordAbout(block, Moment::Kind::Grow);
    } else if (state == State::Unmapped) {
        m_reserved -= at(block).size;
        recordAbout(block, Moment::Kind::Shrink);
    } else {
        recordAbout(block, state == State::Taken ? Moment::Kind::Take : Moment::Kind::Release);
    }
}

Place HeapAllocator::take(BlockRef block, Bytes size) {
    if (size < at(block).size) index(split(block, size));
    setState(block, State::Taken);
    return {at(block).address, at(block).segment, block};
}

void HeapAllocator::claim(BlockRef block, Bytes wanted) {
    recordAbout(block, Moment::Kind::Found, wanted);
    unindex(block);
}

void HeapAllocator::recordAbout(BlockRef block, Moment::Kind kind, Bytes part) {
    const Node& node = at(block);
    record({.kind = kind, .address = node.address, .length = node.size, .part = part, .segment = node.segment});
}

HeapAllocator::BlockRef HeapAllocator::addNode(const Node& node) {
    if (m_unusedNodes.empty()) {
        m_nodes.push_back(node);
        return static_cast<BlockRef>(m_nodes.size() - 1);
    }
    const BlockRef block = m_unusedNodes.back();
    m_unusedNodes.pop_back();
    m_nodes[block] = node;
    return block;
}

void HeapAllocator::absorbAbove(BlockRef block) {
    Node& lower = m_nodes[block];
    const Node upper = at(lower.above);
    m_unusedNodes.push_back(std::exchange(lower.above, upper.above));
    if (upper.above != noBlock) m_nodes[upper.above].below = block;
    lower.size += upper.size;
    if (lower.state != State::Unmapped) recordAbout(block, Moment::Kind::Merge, lower.size - upper.size);
}

}  // namespace stowage
