#pragma once

#include "core/base/result.h"
#include "core/base/text.h"

#include <algorithm>
#include <array>
#include <span>
#include <vector>

namespace stowage {

// The position of the word that was typed, in any letter case.
inline Result<std::size_t> findKeyword(std::span<const std::string_view> words, std::string_view text) {
    const auto word = std::ranges::find(words, lowerCased(trimmed(text)));
    if (word != words.end()) return static_cast<std::size_t>(word - words.begin());
    return fail("{} is not one of {}", inQuotes(text),
                listed(std::vector<std::string>(words.begin(), words.end()), "or"));
}

// The words for an enum in files and on the command line, in the order of its enumerators.
template <class Enum, std::size_t count>
struct Keywords {
    std::array<std::string_view, count> words;

    constexpr std::string_view operator[](Enum value) const { return words[static_cast<std::size_t>(value)]; }

    Result<Enum> parse(std::string_view text) const {
        return findKeyword(words, text).map([](std::size_t index) { return static_cast<Enum>(index); });
    }
};

}  // namespace stowage
