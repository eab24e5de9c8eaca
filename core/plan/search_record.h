#pragma once

#include "core/plan/planner.h"

namespace stowage {

// What happened in one run of Auto, in order.
struct SearchRecord {
    struct Event {
        enum class Kind : std::uint8_t { FirstPlan, Improvement, HigherBound };

        Kind kind{};
        std::string_view method;  // Names what found it, such as "online best fit".
        Bytes total = 0;          // This and the bound are those after the event, over all pools.
        Bytes bound = 0;
        // The best plan after the event. A long run on a large problem keeps only its first plans.
        std::shared_ptr<const Plan> plan;
    };

    Bytes firstBound = 0;
    std::vector<Event> events;
    bool stoppedAtCapacity = false;
};

// The story has a step for the bound, one for each event, and one for the end.
inline std::size_t stepsOfStory(const SearchRecord& record) {
    return record.events.size() + 2;
}

std::string describeStoryStep(const Problem& problem, const SearchRecord& record, std::size_t step);

}  // namespace stowage
