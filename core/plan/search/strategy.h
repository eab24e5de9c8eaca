#pragma once

#include "core/base/rng.h"
#include "core/plan/search/piece_tree.h"

#include <memory>
#include <mutex>

namespace stowage::search {

// One partition of a pool, with the facts about it that the strategies share. It is safe to use from several threads.
class Subproblem {
public:
    // The pieces must be sorted by their first sections.
    explicit Subproblem(Packing pieces);

    const Packing packing;
    const std::vector<Bytes> loads;  // The live bytes in each section.
    const Bytes peak;
    const Bytes unit;  // The height of any plan in which no piece can move down is a multiple of this.

    // The tree is built on first use.
    const PieceTree& tree() const;

private:
    mutable std::once_flag m_built;
    mutable std::optional<PieceTree> m_tree;
};

// The priorities with which the skyline heuristic has done best, whether or not that is the best plan of all.
struct BestPriorities {
    std::shared_ptr<const std::vector<float>> priorities;
    Bytes height = maxBytes;
};

// The best plan known when a round starts.
struct Incumbent {
    const Offsets& best;
    Bytes height = 0;
    Bytes goal = 0;                // The search may stop at this height. It is below the incumbent's.
    bool onlyGoalMatters = false;  // The goal is a capacity, so a plan above it is of little use.
    BestPriorities bestPriorities;
};

// What a strategy found in one time slice.
struct SearchResult {
    std::optional<Offsets> offsets;  // A plan that is lower than the incumbent, if there is one.
    Bytes height = 0;
    Bytes bound = 0;  // No plan is lower than this.
    BestPriorities bestPriorities;

    // Keeps the candidate if it is lower than the incumbent and than all that were offered before.
    void offer(const Packing& packing, const Incumbent& incumbent, const Offsets& candidate);

    // Whether the goal is reached or the incumbent is proved optimal.
    bool isConclusive(const Incumbent& incumbent) const {
        return (offsets && height <= incumbent.goal) || bound >= incumbent.height;
    }
};

// A way to lower a plan or to raise its bound. It works in time slices, and resumes where it stopped.
class Strategy {
public:
    virtual ~Strategy() = default;
    // Returns the name of the method, as the replay says it after "a plan from".
    virtual std::string_view name() const = 0;
    virtual SearchResult advance(const Incumbent& incumbent, WorkBudget& budget) = 0;
};

// A worker's index among those that run the same strategy, and how many of them there are.
struct WorkerIndex {
    std::size_t number = 0;
    std::size_t count = 1;
};

// Each strategy is described in its file in strategies/. The subproblem must outlive the strategy.
using StrategyFactory = std::unique_ptr<Strategy> (*)(const Subproblem&, Rng, WorkerIndex index);
std::unique_ptr<Strategy> makeTargetSearch(const Subproblem& subproblem, Rng rng, WorkerIndex index);
std::unique_ptr<Strategy> makeDescendingSearch(const Subproblem& subproblem, Rng rng, WorkerIndex index);
std::unique_ptr<Strategy> makeSqueakyWheel(const Subproblem& subproblem, Rng rng, WorkerIndex index);
std::unique_ptr<Strategy> makePeakFirst(const Subproblem& subproblem, Rng rng, WorkerIndex index);
std::unique_ptr<Strategy> makeWindowRepair(const Subproblem& subproblem, Rng rng, WorkerIndex index);
std::unique_ptr<Strategy> makeExactRepair(const Subproblem& subproblem, Rng rng, WorkerIndex index);
std::unique_ptr<Strategy> makeCompaction(const Subproblem& subproblem, Rng rng, WorkerIndex index);
std::unique_ptr<Strategy> makeCriticalCore(const Subproblem& subproblem, Rng rng, WorkerIndex index);
std::unique_ptr<Strategy> makeCoarsening(const Subproblem& subproblem, Rng rng, WorkerIndex index);

}  // namespace stowage::search
