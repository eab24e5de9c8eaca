#pragma once

#include "core/alloc/run.h"
#include "core/lesson/lesson.h"
#include "core/plan/replay.h"

namespace stowage {

// These return the guess that would be right. For a request, that is the start of the free block that it is cut from.
Guess rightGuess(const Plan& plan, const Replay& replay, std::size_t turn);
Guess rightGuess(const ScriptRun& run, std::size_t request);

std::size_t countRight(const Guesses& guesses, const Plan& plan, const Replay& replay);
std::size_t countRight(const Guesses& guesses, const ScriptRun& run);

}  // namespace stowage
