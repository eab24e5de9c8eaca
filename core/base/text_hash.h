#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>
#include <unordered_map>

namespace stowage {

// A hash for keys of hundreds of bytes. It keeps four independent sums, so the processor works on them at once.
struct LongTextHash {
    std::size_t operator()(std::string_view text) const {
        constexpr std::size_t blockBytes = 32;
        if (text.size() < blockBytes) return std::hash<std::string_view>()(text);
        const auto mix = [](std::uint64_t sum, std::uint64_t word) {
            return std::rotl((sum ^ word) * 0x9e3779b97f4a7c15, 29);
        };
        const auto wordAt = [&](std::size_t at) {
            std::uint64_t word = 0;
            std::memcpy(&word, text.data() + at, sizeof word);
            return word;
        };
        std::array<std::uint64_t, 4> sums{};
        for (std::size_t next = 0; next < text.size(); next += blockBytes) {
            const std::size_t at = std::min(next, text.size() - blockBytes);  // The last block may overlap another.
            sums[0] = mix(sums[0], wordAt(at));
            sums[1] = mix(sums[1], wordAt(at + 8));
            sums[2] = mix(sums[2], wordAt(at + 16));
            sums[3] = mix(sums[3], wordAt(at + 24));
        }
        return mix(mix(mix(mix(text.size(), sums[0]), sums[1]), sums[2]), sums[3]);
    }
};

template <class Value>
using TextMap = std::unordered_map<std::string_view, Value, LongTextHash>;

}  // namespace stowage
