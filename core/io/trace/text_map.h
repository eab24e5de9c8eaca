#pragma once

#include <string_view>
#include <unordered_map>

namespace stowage::trace {

// On keys of hundreds of bytes, this is several times as fast as std::hash.
struct LongTextHash {
    std::size_t operator()(std::string_view text) const;
};

template <class Value>
using TextMap = std::unordered_map<std::string_view, Value, LongTextHash>;

}  // namespace stowage::trace
