#pragma once

#include "core/verify/verdict.h"

// How the memory of a model grows with one of its symbolic dimensions.
namespace stowage {

inline constexpr std::int64_t mostSweptValue = std::int64_t{1} << 40;

struct SweepRange {
    std::int64_t from = 1;
    std::int64_t to = 1;

    bool operator==(const SweepRange&) const = default;
};

// "FROM:TO".
Result<SweepRange> parseSweepRange(std::string_view text);

struct SweepRequest {
    std::string dimension;
    std::optional<SweepRange> range;  // The default range holds the present value and the largest that fits.
    int points = 17;

    bool operator==(const SweepRequest&) const = default;
};

struct SweepPoint {
    enum class State : std::uint8_t { Complete, Incomplete, Failed };

    std::int64_t value = 0;
    State state = State::Complete;
    std::string trouble;                // Says why, if the state is not Complete.
    std::vector<std::string> warnings;  // Warnings about these sizes, such as that an op cannot run on them.
    Bytes peak = 0;
    Bytes arena = 0;
    std::optional<Budget> budget;  // The budget with the least to spare.
    std::string counted;           // What counts against that budget, as describeCounted gives it.
    bool cannotFit = false;        // It is proved that no planner can make this value fit.
    // On a GPU, the live blocks may fit while PyTorch's allocator still fails, because of the holes between them.
    bool failsInAllocator = false;
    bool expandableSegmentsHelp = false;

    bool exceeds() const { return budget && (budget->spare() < 0 || failsInAllocator); }
    bool fits() const { return state == State::Complete && budget && !exceeds(); }
};

// The largest value that fits, and the next one. `fitting` is empty if no value fits, and `beyond` if all do.
struct FitLimit {
    std::optional<SweepPoint> fitting;
    std::optional<SweepPoint> beyond;
};

struct DimensionSweep {
    Document document;
    std::string dimension;
    const Planner* planner = nullptr;  // It is null for a pair of runs, which no plan applies to.
    std::vector<SweepPoint> points;    // The values ascend, and there is at least one.
    std::optional<FitLimit> limit;     // This is found only if there is a capacity.
};

// Plans the document at each value with its own planner. Dimensions bound to expressions of this one follow it.
// A search gets a small share of its effort at each point, and the whole only where that could make a value fit.
//
// The limit is found by doubling and then bisection, which assumes that the arena never shrinks as the value grows.
// Where it does, as a greedy planner's may, both neighbours are still as stated but a larger value may fit again.
Result<DimensionSweep> sweepDimension(const Document& document, const SweepRequest& request,
                                      const PlanContext& context = {});

// Returns the other dimensions that are 1 only because nobody bound them.
std::vector<std::string> otherUnboundDimensions(const DimensionSweep& sweep);

// Says whether some value fits. The verdict is Unknown if a size is unknown or another dimension is unbound.
Verdict verdictOf(const DimensionSweep& sweep);

}  // namespace stowage
