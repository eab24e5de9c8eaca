#pragma once

#include "core/plan/plan.h"

#include <atomic>
#include <functional>
#include <stop_token>

namespace stowage {

struct GreedyRule;

// These options steer a planner that searches. None affects the validity of a plan, so documents do not keep them.
struct SearchOptions {
    std::uint64_t seed = 0;
    double effort = 1;                // The amount of work, in multiples of the default.
    std::optional<double> timeLimit;  // A limit in seconds, which takes the place of the effort.
    bool stopWhenFits = false;
    const Plan* start = nullptr;                   // An earlier plan for the same problem, to go on from.
    const std::atomic<bool>* finishNow = nullptr;  // Unlike PlanContext::stop, this yields the best plan so far.
};

struct SearchProgress {
    double fraction = 0;  // How much of the effort or the time has been used.
    Bytes total = 0;
    Bytes bound = 0;
};

// The callbacks are called on the thread that plans.
struct PlanContext {
    std::stop_token stop;
    unsigned threads = 0;  // 0 means all cores. The plan does not depend on the number.
    SearchOptions search;
    std::function<void(const SearchProgress&)> onSearch;
    std::function<void(const Plan&)> onInterim;  // A planner that takes a while may offer plans on the way.
    std::function<void(double fraction)> onProgress;
};

// The number of threads that a context allows, which is at least 1.
unsigned threadsOf(const PlanContext& context);

// Code outside the table asks for these, and never for a planner's id.
struct PlannerTraits {
    bool searches = false;             // More time may give a smaller plan.
    bool isSlow = false;               // The planner takes seconds on inputs of ordinary size.
    bool unrollsLoops = false;         // The planner can get below the lower bound where there are loops or choices.
    bool showsRecordedLayout = false;  // The offsets are the file's own, so they are shown even if they have faults.
};

// How a replay presents the blocks of a planner that has no greedy rule.
struct PlacementStory {
    enum class Order : std::uint8_t { BottomUp, Declared, InTime };

    Order order = Order::BottomUp;
    std::string_view phrase = "lies at {} in the finished plan";  // It follows the block's name, and has its offset.
};

struct Planner {
    std::string_view id;
    std::string_view title;
    std::string_view summary;
    Result<Plan> (*run)(const Problem&, const PlanContext&) = nullptr;
    PlannerTraits traits;
    const GreedyRule* greedy = nullptr;  // Set if the planner places one block at a time by a fixed rule.
    PlacementStory story;
    bool (*appliesTo)(const Problem&) = nullptr;  // Null if the planner applies to every problem.
    std::string_view refusal;                     // The reason to give where it does not apply.
    // A planner that has its own rules for lifetimes or sharing sets this. It returns false only if the planner cannot
    // get below `bound`, a bound that holds by the usual rules. It must be much quicker than planning.
    bool (*mayGetBelow)(const Problem&, Bytes bound) = nullptr;
};

// Every planner, in the order in which users see them.
std::span<const Planner> planners();
// The planner that finds the smallest plans, and the one that keeps a file's own offsets.
const Planner& defaultPlanner();
const Planner& recordedPlanner();

std::vector<const Planner*> plannersFor(const Problem& problem);
Result<const Planner*> findPlanner(std::string_view id);
// TFLite Micro's own planner, whose scratch the runtime never moves.
const Planner& runtimeGreedyPlanner();
// Returns the planner that lays a TFLite model out as the runtime would, if the file were left as it is.
const Planner& runtimePlannerFor(const Problem& problem);
// Returns the wanted planner; else the runtime's if there is a target; else the recorded one if every block that takes
// room has a recorded offset; else the default.
Result<const Planner*> choosePlanner(const Problem& problem, const std::optional<std::string>& wanted);
// Calls choosePlanner with the planner that the options of the problem's document name.
Result<const Planner*> chosenPlanner(const Problem& problem);

}  // namespace stowage
