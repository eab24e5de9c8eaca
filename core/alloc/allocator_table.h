#pragma once

#include "core/alloc/buddy/space.h"
#include "core/lower/problem.h"

#include <stop_token>
#include <variant>

namespace stowage {

class ScriptRun;
struct Script;

// Says which allocator is meant and how it is set up. The alternatives are in the order of the table's rows.
using AllocatorConfig = std::variant<BuddyConfig>;

struct AllocatorType {
    std::string_view title;
    std::string_view planner;  // The id of the planner that runs this allocator on a document.
    // If a stop is requested, the returned run covers only part of the script.
    std::shared_ptr<const ScriptRun> (*run)(Script, const std::stop_token&);
    // Sets the allocator up to serve the blocks of one pool.
    Result<AllocatorConfig> (*configFor)(const Problem&, PoolId);
};

const AllocatorType& allocatorTypeOf(const AllocatorConfig& config);

}  // namespace stowage
