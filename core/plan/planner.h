#pragma once

#include "core/model/plan.h"

#include <functional>
#include <stop_token>

namespace stowage {

struct GreedyRule;

struct PlanContext {
    std::stop_token stop;
    unsigned threads = 0;                          // 0: all cores. The plan does not depend on it.
    std::function<void(const Plan&)> onInterim;    // A planner that takes a while may offer plans on the way.
    std::function<void(double share)> onProgress;  // Either may be called from any thread, but never from two at once.
};

struct Planner {
    std::string_view id;
    std::string_view title;
    std::string_view summary;
    Result<Plan> (*run)(const Problem&, const PlanContext&) = nullptr;
    const GreedyRule* greedy = nullptr;           // Set for those that place one block at a time by a fixed rule.
    bool (*appliesTo)(const Problem&) = nullptr;  // Null: to every problem.
    std::string_view refusal;                     // Why not, where it does not.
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
