#pragma once

#include "core/model/trace.h"

namespace stowage {

// The sizes by which PyTorch's CUDA caching allocator decides, under the settings that a trace records.
class CachingRules {
public:
    explicit CachingRules(const Trace& trace);

    static constexpr Bytes largestSmallRequest = Bytes{1} << 20;
    static constexpr Bytes smallSegment = Bytes{2} << 20;

    static SizeClass sizeClassOf(Bytes request) {
        return request <= largestSmallRequest ? SizeClass::Small : SizeClass::Large;
    }

    bool expands() const { return m_expands; }
    Bytes largeSegment() const { return m_largeSegment; }
    Bytes maxSplitSize() const { return m_maxSplitSize; }

    // Returns the least block that a request gets.
    Bytes rounded(Bytes request) const;

    // Returns what the allocator asks of the device when no free block serves a request. An expandable segment grows
    // by less if it ends in a free block.
    Bytes segmentFor(Bytes request) const;

    // Returns whether max_split_size_mb lets a request take a free block that is large enough for it.
    bool mayTake(Bytes request, Bytes block) const;

private:
    bool m_expands = false;
    Bytes m_largeSegment = 0;
    Bytes m_maxSplitSize = 0;
    Bytes m_maxUnsplitRest = 0;
    std::array<Bytes, 16> m_divisions{};  // The value of roundup_power2_divisions from 1 MiB up, for each power of two.
};

}  // namespace stowage
