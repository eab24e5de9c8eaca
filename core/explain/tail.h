#pragma once

#include "core/model/runtime_needs.h"

namespace stowage {

// An operator's part of the tail, or the interpreter's own.
struct TailOwner {
    std::string name;
    TailBytes tail;
    bool operator==(const TailOwner&) const = default;
};

// The largest comes first. The owners add up to the whole tail.
std::vector<TailOwner> rankTail(const RuntimeNeeds& needs);

}  // namespace stowage
