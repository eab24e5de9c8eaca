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
    Guesses guesses;
    const LearnerState* opened = nullptr;  // The state before the learner changed anything, if it is known.
};

struct Marking {
    bool done = false;
    std::string objection;  // Set if the learner has changed what the task does not allow.
    std::string shortfall;  // Otherwise this says which check does not hold yet.
};

Marking mark(const LessonTask& task, const LearnerState& learner);

// Returns the tensors whose lifetimes follow from the graph, and so can be derived.
std::vector<TensorId> derivableTensors(const Problem& problem);
// Says what is wrong with the lifetime that a tensor has been given. It returns nothing if that is the graph's.
std::optional<std::string> faultInLifetime(const Problem& problem, TensorId tensor, Lifetime drawn);

// Rejects braces that name no placeholder.
Status checkPlaceholders(std::string_view text);

// Returns whether any page has a placeholder, such as "{opened_total}", that needs LearnerState::opened.
bool quotesOpenedState(const Lesson& lesson);
// Returns the placeholders of a text that have no value in this state.
std::vector<std::string> unknownPlaceholders(std::string_view text, const LessonPage& page,
                                             const LearnerState& learner);
// Replaces each placeholder, such as "{total}" or "{size:conv1}", by its value, or by "…" if that is not known yet.
std::string fillPlaceholders(std::string_view text, const LessonPage& page, const LearnerState& learner);

}  // namespace stowage
