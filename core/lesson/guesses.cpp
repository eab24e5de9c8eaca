#include "core/lesson/guesses.h"

namespace stowage {

Guess rightGuess(const Plan& plan, const Replay& replay, std::size_t turn) {
    const Placement placement = plan.placements[replay.blockAt(turn)];
    return {static_cast<std::uint32_t>(placement.arena), placement.offset};
}

Guess rightGuess(const ScriptRun& run, std::size_t request) {
    const ScriptRun::Outcome& outcome = run.outcomes()[request];
    const Moment& first = run.moments()[run.startOf(request)];
    if (!outcome.address || first.kind == Moment::Kind::Miss) return {};
    return {outcome.segment, run.offsetOf(*outcome.address)};
}

std::size_t countRight(const Guesses& guesses, const Plan& plan, const Replay& replay) {
    return std::ranges::count_if(guesses, [&](const auto& entry) {
        return entry.first < replay.size() && entry.second == rightGuess(plan, replay, entry.first);
    });
}

std::size_t countRight(const Guesses& guesses, const ScriptRun& run) {
    return std::ranges::count_if(guesses, [&](const auto& entry) {
        const std::size_t request = entry.first;
        return request < run.outcomes().size() && run.script().requests[request].size &&
               entry.second == rightGuess(run, request);
    });
}

}  // namespace stowage
