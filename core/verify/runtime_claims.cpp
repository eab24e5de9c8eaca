#include "core/verify/runtime_claims.h"

#include "core/verify/verdict.h"

namespace stowage {

std::string describeWholeArena(const Solution& solution) {
    const RuntimeNeeds& needs = *solution.problem().runtime;
    if (!needs.loads()) return "does not load";
    std::string bytes = formatExactBytes(footprintOf(solution));
    if (!needs.withoutRule.empty() || !isComplete(solution.problem())) return "at least " + bytes;
    return needs.isExact() ? bytes : "about " + bytes;
}

std::string describeExactness(const RuntimeNeeds& needs) {
    const std::string version = printable(needs.version);
    if (!needs.withoutRule.empty())
        return fmt::format("a minimum for {}, since the needs of {} are not known", version,
                           listedInQuotes(needs.withoutRule));
    if (!needs.isExact()) return fmt::format("an estimate for {}, since {}", version, printable(needs.estimateBecause));
    return "exact for " + version;
}

std::string describeTail(const TailBytes& tail) {
    std::vector<std::string> parts;
    for (const TailUse use : tailUses) {
        if (tail[use] > 0) parts.push_back(fmt::format("{} of {}", formatBytes(tail[use]), tailUseTitles[use]));
    }
    return listed(parts);
}

std::vector<std::string> describeRuntimeFailures(const RuntimeNeeds& needs) {
    constexpr std::size_t mostCauses = 12;
    std::vector<std::pair<const RuntimeFailure*, std::size_t>> causes;  // The first failure of each, and how many more.
    for (const RuntimeFailure& failure : needs.failures) {
        const auto same =
            std::ranges::find(causes, failure.cause, [](const auto& cause) { return cause.first->cause; });
        if (same != causes.end()) {
            ++same->second;
        } else if (causes.size() < mostCauses) {
            causes.emplace_back(&failure, 0);
        }
    }
    std::vector<std::string> lines;
    for (const auto& [failure, more] : causes) {
        const std::string_view call = failure->call == RuntimeFailure::Call::Invoke ? "Invoke" : "AllocateTensors";
        const std::string others = more > 0 ? fmt::format(" and {} more", more) : "";
        const std::string where = failure->op.empty() ? "" : fmt::format(" at {}{}", inQuotes(failure->op), others);
        lines.push_back(fmt::format("{}() fails{}: {}", call, where, printable(failure->cause)));
    }
    return lines;
}

Bytes loadingRoomOf(const RuntimeNeeds& needs, Bytes head) {
    const Bytes used = head + needs.tail().total();
    return needs.loading > alignUp(used, microAlignment) ? needs.arenaFor(head) - used : 0;
}

}  // namespace stowage
