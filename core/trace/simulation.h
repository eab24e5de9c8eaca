#pragma once

#include "core/alloc/pytorch/capacity_search.h"
#include "core/plan/planner.h"

// Replays a recorded run through PyTorch's allocator, under its own settings and under others.
namespace stowage {

// Whether a run gets through on a given device. It can depend on addresses that are not known.
enum class RunOutcome : std::uint8_t { Passes, MayPass, Fails };
inline constexpr Keywords<RunOutcome, 3> runOutcomeWords{{"yes", "maybe", "no"}};

// The ranges cover two orders of the addresses of new segments.
struct SimulatedRun {
    std::string conf;  // This is empty for the run with the recorded settings.
    ByteRange peakReserved;
    ByteRange leastCapacity;
    bool isSampled = false;             // See CapacityNeeds.
    std::optional<RunOutcome> outcome;  // This is known if Simulation::capacity is.
};

struct Simulation {
    std::string pool;
    std::string recordedConf;
    std::string estimateBecause;  // This is empty if the figures are exact.
    std::size_t allocations = 0;  // Blocks that are older than the recording do not count.
    std::size_t reproduced = 0;   // The allocations that the replay puts at their recorded address.
    Bytes peakLive = 0;           // This includes the requests that failed.
    bool ranOutOfMemory = false;
    // What the allocator may reserve: the document's capacity less its reserve, or else what it had when it failed.
    std::optional<Bytes> capacity;
    bool capacityIsGiven = false;
    std::vector<SimulatedRun> runs;  // The one that needs the least device memory comes first.

    const SimulatedRun& asRecorded() const { return *std::ranges::find(runs, "", &SimulatedRun::conf); }
};

// Simulates the device of most interest. Without `confs`, it tries the settings that are known to help at times.
Result<Simulation> simulate(const Problem& problem, std::span<const std::string> confs = {},
                            const PlanContext& context = {});

// Replays the calls under each way that their unknown addresses may lie.
RunOutcome outcomeOn(const Workload& workload, const CachingRules& rules, Bytes capacity);

}  // namespace stowage
