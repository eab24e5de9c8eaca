#pragma once

#include "core/explain/live_blocks.h"
#include "core/explain/peaks.h"
#include "core/lower/grouping.h"
#include "core/trace/diagnosis.h"
#include "core/trace/iterations.h"
#include "core/trace/leaks.h"
#include "core/verify/solution.h"

namespace stowage {

// Why a plan needs what it needs at one step.
struct Explanation {
    Step step = 0;
    std::vector<LiveBlock> live;

    // These three add up to the plan's total, unless tensors overlap.
    Bytes data = 0;
    Bytes padding = 0;
    Bytes holes = 0;

    std::optional<AllocatorState> allocator;
    std::optional<DeviceFailure> failure;
    std::optional<Diagnosis> diagnosis;  // Explains `failure`, or else the most that was reserved.

    Bytes liveBytes() const { return data + padding; }
};

// The result points into the solution, which must outlive it. O(n).
Explanation explain(const Solution& solution, Step step);

// Findings about the whole run rather than one step.
struct Overview {
    std::vector<Peak> nextPeaks;
    std::vector<Leak> leaks;
    std::optional<std::int64_t> iterationsLeft;  // Until the leaks fill the capacity.
    std::string uncategorised;                   // As describeUncategorised gives it.
};

Overview overviewOf(const Problem& problem);

// "Next peak: step 16, 224 KiB. Fixing this one alone gains at most 28 KiB."
std::string describeNextPeaks(const Problem& problem, const Overview& overview);

// "At that rate the live blocks reach the capacity after about 40 more iterations." It is empty if that is not known.
std::string describeIterationsLeft(const Overview& overview);

struct LiveGroup {
    std::string label;
    Bytes size = 0;
    std::vector<LiveBlock> members;  // Largest first.
};

// The largest group comes first. Every block is in exactly one group.
std::vector<LiveGroup> groupLiveBlocks(const Problem& problem, std::span<const LiveBlock> liveBlocks, GroupBy by);

// Says why the group's only member is live, or how many members it has.
std::string describe(const Problem& problem, const LiveGroup& group);

}  // namespace stowage
