#pragma once

#include "core/alloc/allocator_table.h"

namespace stowage {

struct ScriptRequest {
    std::string name;
    std::optional<Bytes> size;  // A request without a size frees the allocation of that name.

    bool operator==(const ScriptRequest&) const = default;
};

struct Script {
    AllocatorConfig config;
    std::vector<ScriptRequest> requests;

    bool operator==(const Script&) const = default;
};

// Returns text such as "alloc A 100 KiB" or "free A", which parseExercise reads back.
std::string describe(const ScriptRequest& request);

// Reads requests as exercises state them, such as "A 100K, B = 240 KiB, free A" or just "5K", between commas,
// semicolons or line ends. Bare numbers count in the script's unit. A request without a name gets an unused one.
Result<std::vector<ScriptRequest>> parseExercise(std::string_view text, const Script& script);

// One request that a problem's lifetimes make of an allocator at run time.
struct BlockRequest {
    Step step = 0;
    bool frees = false;  // A step's allocations come before it runs, and its frees after.
    BlockId block{};

    auto operator<=>(const BlockRequest&) const = default;
};

// Returns the requests for all blocks of the pool that take room, in the order in which they are made.
std::vector<BlockRequest> blockRequestsOf(const Problem& problem, PoolId pool);

struct ProblemScript {
    Script script;
    std::vector<BlockRequest> blockRequests;  // There is one for each request of the script.
};

// Makes a script of the pool with the most bytes.
Result<ProblemScript> scriptOf(const Problem& problem, const AllocatorType& allocator);

}  // namespace stowage
