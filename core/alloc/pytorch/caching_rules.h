#pragma once

#include "core/model/trace.h"

namespace stowage {

// The sizes by which PyTorch's CUDA caching allocator decides, under one choice of its settings.
class CachingRules {
public:
    CachingRules() = default;
    // Takes the settings that the trace records.
    explicit CachingRules(const Trace& trace);

    // These two read and write the value of PYTORCH_CUDA_ALLOC_CONF. Settings that move no block are passed over.
    static Result<CachingRules> parse(std::string_view conf);
    std::string conf() const;

    static constexpr Bytes leastBlock = 512;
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

    // Returns whether the rest of a block is split off, after a rounded request has taken its low end.
    bool splits(Bytes request, Bytes rest) const;

    // Returns the step by which an expandable segment grows.
    Bytes pageOf(SizeClass sizeClass) const { return sizeClass == SizeClass::Small ? smallSegment : m_largeSegment; }

    bool roundsLike(const CachingRules& other) const { return m_divisions == other.m_divisions; }
    bool operator==(const CachingRules&) const = default;

private:
    static constexpr Bytes usualLargeSegment = Bytes{20} << 20;

    Status set(std::string_view key, std::string_view value);
    Status setDivisions(std::string_view value);

    bool m_expands = false;
    Bytes m_largeSegment = usualLargeSegment;
    Bytes m_maxSplitSize = maxBytes;
    std::optional<Bytes> m_maxUnsplitRest;  // By default it is the size of a large segment.
    std::array<Bytes, 16> m_divisions{};  // The value of roundup_power2_divisions from 1 MiB up, for each power of two.
};

}  // namespace stowage
