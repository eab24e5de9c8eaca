#pragma once

#include "core/alloc/buddy/space.h"

#include <span>
#include <string>

namespace stowage {

struct BuddyRequest {
    std::string name;
    std::optional<Bytes> size;  // Without one, it frees the allocation of that name.

    bool operator==(const BuddyRequest&) const = default;
};

struct BuddyScript {
    BuddyConfig config;
    std::vector<BuddyRequest> requests;

    bool operator==(const BuddyScript&) const = default;
};

// "alloc A 100 KiB", "free A". parseExercise reads it back.
std::string describe(const BuddyRequest& request);

// Requests as exercises state them, such as "A 100K, B = 240 KiB, free A" or just "5K", between commas, semicolons or
// line ends. Bare numbers count in the script's unit. Those without a name get one that the script does not use.
Result<std::vector<BuddyRequest>> parseExercise(std::string_view text, const BuddyScript& script);

}  // namespace stowage
