#pragma once

#include "core/plan/plan.h"

#include <atomic>
#include <functional>
#include <stop_token>

namespace stowage {

struct GreedyRule;

// For a planner that searches. None of these makes a plan any less valid, so documents do not keep them.
struct SearchOptions {
    std::uint64_t seed = 0;
    double effort = 1;                // In multiples of the default amount of work.
    std::optional<double> timeLimit;  // In seconds. It takes the place of the effort.
    bool stopWhenFits = false;
    const Plan* start = nullptr;                   // An earlier result for the same problem, to go on from.
    const std::atomic<bool>* finishNow = nullptr;  // Unlike PlanContext::stop, it yields the best plan so far.
};

struct SearchProgress {
    double share = 0;
    Bytes total = 0;
    Bytes bound = 0;
};

struct PlanContext {
    std::stop_token stop;
    unsigned threads = 0;  // 0: all cores. The plan does not depend on it.
    SearchOptions search;
    std::function<void(const SearchProgress&)> onSearch;
    std::function<void(const Plan&)> onInterim;    // A planner that takes a while may offer plans on the way.
    std::function<void(double share)> onProgress;  // All three are called on the thread that plans.
};

struct Planner {
    std::string_view id;
    std::string_view title;
    std::string_view summary;
    Result<Plan> (*run)(const Problem&, const PlanContext&) = nullptr;
    const GreedyRule* greedy = nullptr;           // Set for those that place one block at a time by a fixed rule.
    bool (*appliesTo)(const Problem&) = nullptr;  // Null: to every problem.
    std::string_view refusal;                     // Why not, where it does not.
    bool isSlow = false;                          // It takes seconds on inputs of ordinary size.
    bool searches = false;                        // It may find more with more time.
    bool mayOverlap = false;                      // It reports someone else's layout, faults and all.
};

// Every planner, in the order in which they are listed.
std::span<const Planner> planners();

std::vector<const Planner*> plannersFor(const Problem& problem);

Result<const Planner*> findPlanner(std::string_view id);

// The one wanted; else `recorded` where every tensor has a recorded offset; else `auto`.
Result<const Planner*> choosePlanner(const Problem& problem, const std::optional<std::string>& wanted);

// As the problem's own document wants.
Result<const Planner*> chosenPlanner(const Problem& problem);

}  // namespace stowage
