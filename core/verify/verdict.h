#pragma once

#include "core/plan/budget.h"
#include "core/verify/solution.h"

// Decides what may be claimed of a plan: that it is optimal, that it fits, that nothing can fit, or that a change saves
// memory. Code that makes such a claim should take it from here, so that it follows docs/verdicts.md.
namespace stowage {

// Unknown means that what was counted fits, but that something which takes memory could not be counted. It is also the
// verdict on a model that its target cannot load.
enum class Verdict : std::uint8_t { NoCapacity, Fits, Exceeds, Unknown };

constexpr bool holds(Verdict verdict) {
    return verdict == Verdict::NoCapacity || verdict == Verdict::Fits;
}

// Returns whether the solution shows a trace as the real allocator laid it out.
bool isRecordedRun(const Solution& solution);
// Returns the memory that the solution is judged by, which is the plan's total. With a target it is the whole arena.
// For a recorded run it is the most that the allocator held, less TracedDevice::unseen, since the span of its addresses
// says nothing about memory.
Bytes footprintOf(const Solution& solution);
// Returns the lower bound in the same terms as footprintOf. A plan with overlaps has none.
std::optional<Bytes> leastMemoryOf(const Solution& solution);
// Returns whether TFLite Micro lays the unmodified model out like this. Any other plan holds only once it is exported.
bool isAsLoaded(const Solution& solution);

// These two claims need a complete problem, and a lower bound that no planner with other rules gets below.
bool isOptimal(const Solution& solution);
bool provedNotToFit(const Solution& solution);
// Returns "none, optimal", "18 KiB (7.1%)" or "none, but ccv takes 12 KiB".
std::string describeWaste(const Solution& solution);

std::vector<Budget> budgetsOf(const Solution& solution);
// Returns the budget with the fewest bytes to spare, if there is a capacity.
std::optional<Budget> tightestBudgetOf(const Solution& solution);
// Returns the tightest budget if the live blocks could be packed without holes.
std::optional<Budget> liveBudgetOf(const Problem& problem);
// Returns whether an allocation failed on a planned device, in the planned steps of the recording.
bool ranOutOfMemory(const Problem& problem);
// Returns the budget that can be drawn as a line across one arena. There is none if several arenas share a capacity.
std::optional<Budget> budgetOfArena(const Solution& solution, ArenaId arena);

Verdict verdictOf(const Solution& solution);
// Names what counts against the capacity: "the activations alone", "the tensors and the reserve", "the recorded run".
std::string describeCounted(const Solution& solution);
// Returns "the activations alone fit · 18 KiB spare", "cannot fit, proved · 6 KiB over" and the like, or nothing if
// there is no capacity.
std::string describeVerdict(const Solution& solution);

// A gain is called a saving only if it is at least 1% of the baseline.
constexpr bool isWorthwhile(Bytes gain, Bytes baseline) {
    return gain > 0 && gain >= (baseline + 99) / 100;
}

}  // namespace stowage
