#pragma once

#include "core/alloc/buddy/run.h"
#include "core/lesson/lesson.h"
#include "core/verify/solution.h"

namespace stowage {

// What the learner has in front of them.
struct LearnerState {
    const Document& given;  // These two as the lesson opened them.
    const BuddyScript& givenScript;
    const Solution& solution;
    const BuddyRun& run;
    std::map<std::string, Bytes, std::less<>> totals;  // By planner, as far as they are known.
    std::vector<ItemId> selected;
    Step step = 0;
};

struct Marking {
    bool done = false;
    std::string objection;  // If the learner has changed what the task does not allow.
};

Marking mark(const LessonTask& task, const LearnerState& learner);

// Rejects braces that name no figure.
Status checkPlaceholders(std::string_view text);

// The text with each figure, such as "{total}" or "{size:conv1}", as it is now. One that is not known yet is "…".
std::string fillPlaceholders(std::string_view text, const LessonPage& page, const LearnerState& learner);

}  // namespace stowage
