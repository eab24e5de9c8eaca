#include "core/plan/search_record.h"

namespace stowage {
namespace {

using EventKind = SearchRecord::Event::Kind;

std::string describeGapToBound(const SearchRecord::Event& event) {
    if (event.total <= event.bound) return "That meets the bound.";
    return fmt::format("That is {} above the bound.", formatBytes(event.total - event.bound));
}

std::string describeEndOfSearch(const SearchRecord& record) {
    const SearchRecord::Event& last = record.events.back();
    if (last.total <= last.bound)
        return fmt::format("The plan and the bound meet at {}, which proves that no plan of these blocks is smaller.",
                           formatBytesLosslessly(last.total));
    return fmt::format("The search ends {}. The best possible plan takes from {} to {}.",
                       record.stoppedAtCapacity ? "because the plan is within the capacity" : "without a proof",
                       formatBytesLosslessly(last.bound), formatBytesLosslessly(last.total));
}

}  // namespace

std::string describeStoryStep(const Problem& problem, const SearchRecord& record, std::size_t step) {
    if (step == 0 && record.firstBound == problem.live.peak)
        return fmt::format("Auto starts with a bound: {} is live at step {}, so no plan can be smaller.",
                           formatBytesLosslessly(record.firstBound), groupDigits(problem.live.peakStep));
    if (step == 0)
        return fmt::format("Auto starts with a bound of {}, from each pool's peak and its pins.",
                           formatBytesLosslessly(record.firstBound));
    if (step > record.events.size()) return describeEndOfSearch(record);
    const SearchRecord::Event& event = record.events[step - 1];
    const std::string total = formatBytesLosslessly(event.total);
    if (event.kind == EventKind::FirstPlan)
        return fmt::format("The first plan comes from {}, and takes {}. {}", event.method, total,
                           describeGapToBound(event));
    if (event.kind == EventKind::HigherBound)
        return fmt::format("Exact search proves that nothing fits below {}, so the bound rises to that.",
                           formatBytesLosslessly(event.bound));
    return fmt::format("A plan from {} saves {}, and takes {}. {}", event.method,
                       formatBytes(record.events[step - 2].total - event.total), total, describeGapToBound(event));
}

}  // namespace stowage
