#pragma once

#include "core/alloc/allocator_table.h"

namespace stowage {

struct ScriptRequest {
    std::string name;           // A request without a name empties the allocator's cache.
    std::optional<Bytes> size;  // A request without a size frees the allocation of that name.
    std::uint64_t stream = 0;

    bool emptiesCache() const { return name.empty() && !size; }
    bool operator==(const ScriptRequest&) const = default;
};

struct Script {
    static constexpr std::size_t mostBeside = 3;

    AllocatorConfig config;
    std::vector<ScriptRequest> requests;
    std::vector<AllocatorConfig> beside;  // These allocators serve the same requests, for comparison.

    bool operator==(const Script&) const = default;
};

// Returns text such as "alloc A 100 KiB" or "free A", which parseExercise reads back.
std::string describe(const ScriptRequest& request);

// Reads requests as exercises state them, such as "A 100K, B = 240 KiB on stream 1, free A, empty cache" or just "5K",
// between commas, semicolons or line ends. Bare numbers count in the script's unit. A request without a name gets an
// unused one.
Result<std::vector<ScriptRequest>> parseExercise(std::string_view text, const Script& script);

// Returns A to Z, then A2 to Z2, and so on.
std::string nthRequestName(std::size_t index);

}  // namespace stowage
