#pragma once

#include "core/alloc/run.h"
#include "core/lesson/lesson.h"
#include "core/verify/solution.h"

namespace stowage {

// What the learner has in front of them.
struct LearnerState {
    const Document& given;  // The document and the script are as the lesson opened them.
    const Script& givenScript;
    const Solution& solution;
    const ScriptRun* run = nullptr;                    // Without a run, no request counts as served.
    std::map<std::string, Bytes, std::less<>> totals;  // Each planner's total, as far as it is known.
    std::vector<ItemId> selected;
    Step step = 0;
    const LearnerState* opened = nullptr;  // The state before the learner changed anything, if it is known.
};

struct Marking {
    bool done = false;
    std::string objection;  // Set if the learner has changed what the task does not allow.
};

Marking mark(const LessonTask& task, const LearnerState& learner);

// Rejects braces that name no placeholder.
Status checkPlaceholders(std::string_view text);

// Returns whether any page has a placeholder, such as "{opened_total}", that needs LearnerState::opened.
bool quotesOpenedState(const Lesson& lesson);
// Replaces each placeholder, such as "{total}" or "{size:conv1}", by its value, or by "…" if that is not known yet.
std::string fillPlaceholders(std::string_view text, const LessonPage& page, const LearnerState& learner);

}  // namespace stowage
