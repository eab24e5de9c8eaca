#include "core/plan/planners/planners.h"

namespace stowage {
namespace {

template <const GreedyRule& rule>
constexpr Planner greedyPlanner(std::string_view id, std::string_view title, std::string_view summary) {
    const auto run = [](const Problem& problem, const PlanContext& context) {
        return planGreedily(problem, rule, context);
    };
    return {.id = id, .title = title, .summary = summary, .run = run, .greedy = &rule};
}

constexpr std::array table{
    Planner{.id = "auto",
            .title = "Auto",
            .summary = "The smallest arena that Stowage can find",
            .run = planAuto,
            .traits = {.searches = true}},
    greedyPlanner<breadthRule>("breadth", "Greedy by breadth",
                               "Fullest steps first, each tensor into the tightest gap"),
    greedyPlanner<openvinoRule>("openvino", "OpenVINO",
                                "Largest first, by first fit: the lowest free offset; ties go to the earliest"),
    greedyPlanner<tflmRule>("tflm", "TFLite Micro",
                            "Largest first, by first fit: the lowest free offset; ties go to the last declared"),
    greedyPlanner<xnnpackRule>("xnnpack", "XNNPACK best fit",
                               "Largest first, into the tightest gap between two neighbours"),
    Planner{.id = "ccv",
            .title = "ccv flow",
            .summary = "Several buffers that are safe under every schedule, parallel ones too",
            .run = planCcv,
            .traits = {.isSlow = true, .unrollsLoops = true},
            .appliesTo = [](const Problem& problem) { return !problem.runtime; },
            .refusal = "it makes several buffers, and a target has one arena",
            .mayGetBelow = ccvMayGetBelow},
    Planner{.id = "buddy",
            .title = "Buddy",
            .summary = "A buddy allocator that meets each tensor at run time",
            .run = planBuddy,
            .story = {PlacementStory::Order::InTime,
                      "arrives, and is cut from the smallest free block that holds it, at {}"}},
    Planner{.id = "no-reuse",
            .title = "No reuse",
            .summary = "Every tensor gets bytes of its own",
            .run = planNoReuse,
            .story = {PlacementStory::Order::Declared, "gets bytes of its own, on top of all others, at {}"}},
    Planner{.id = "recorded",
            .title = "Recorded",
            .summary = "The offsets that the file came with",
            .run = planRecorded,
            .traits = {.showsRecordedLayout = true},
            .story = {PlacementStory::Order::InTime, "goes where the file puts it, at {}"},
            .appliesTo = hasRecordedOffsets,
            .refusal = "the file carries no offsets",
            .mayGetBelow = recordMayGetBelow},
};

}  // namespace

std::span<const Planner> planners() {
    return table;
}

const Planner& defaultPlanner() {
    return **findPlanner("auto");
}

const Planner& runtimeGreedyPlanner() {
    return **findPlanner("tflm");
}

const Planner& runtimePlannerFor(const Problem& problem) {
    return hasRecordedOffsets(problem) ? recordedPlanner() : runtimeGreedyPlanner();
}

const Planner& recordedPlanner() {
    return **findPlanner("recorded");
}

}  // namespace stowage
