#pragma once

#include "core/plan/search/strategy.h"

namespace stowage::search {

// An algorithm portfolio: several workers, each with a strategy, search one partition in rounds. In a round each worker
// gets a slice of work and sees only the incumbent from the round's start, and the results are merged in a fixed order.
// So the number of threads changes the time that it takes, and never the result.
class Portfolio {
public:
    // With `onlyFitMatters`, no plan above the goal is of use, so more workers aim straight at the goal.
    Portfolio(Packing packing, std::uint64_t seed, bool onlyFitMatters);

    struct Round {
        SearchResult result;
        Work work = 0;
        std::string_view method;  // Names the strategy that found the result's plan.
    };

    Round advance(Incumbent incumbent, Work workLimit, unsigned threads, const std::function<bool()>& interrupted);

private:
    struct Worker {
        StrategyFactory make = nullptr;
        WorkerIndex indexInStrategy;
        Rng rng;
        double weight = 1;  // Workers that improve the plan get more of the work.
        double merit =
            0;  // The shares of the gap to the goal that the worker has closed, the recent ones counting most.
        Work credit = 0;  // An attempt that overruns its slice is paid off in the next rounds.
        std::unique_ptr<Strategy> strategy;
    };

    void shareOutWork();

    Subproblem m_subproblem;
    std::vector<Worker> m_workers;
    Work m_slice;  // The work that a worker of weight 1 gets in the next round.
    BestPriorities m_bestPriorities;
};

}  // namespace stowage::search
