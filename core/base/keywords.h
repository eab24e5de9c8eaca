#pragma once

#include "core/base/result.h"
#include "core/base/text.h"

#include <array>
#include <vector>

namespace stowage {

// The words for an enum in files and on the command line, in the order of its enumerators.
template <class Enum, std::size_t count>
struct Keywords {
    std::array<std::string_view, count> words;

    constexpr std::string_view operator[](Enum value) const { return words[static_cast<std::size_t>(value)]; }

    Result<Enum> parse(std::string_view text) const {
        const std::string word = lowerCased(trimmed(text));
        for (std::size_t i = 0; i < count; ++i) {
            if (words[i] == word) return static_cast<Enum>(i);
        }
        return fail("{} is not one of {}", inQuotes(text),
                    listed(std::vector<std::string>(words.begin(), words.end()), "or"));
    }
};

}  // namespace stowage
