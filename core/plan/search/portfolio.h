#pragma once

#include "core/plan/search/strategy.h"

namespace stowage::search {

// The strategies at work on one part, in rounds. In a round each has a slice of work and sees only the standing at
// its start, and the findings are taken in a fixed order. So the threads change the time, and never the result.
class Portfolio {
public:
    // With `toFit`, nothing short of the goal is of use, so more of the work goes straight at it.
    Portfolio(Packing packing, std::uint64_t seed, bool toFit);

    struct Round {
        Finding finding;
        Work work = 0;
    };

    Round advance(Standing standing, Work most, unsigned threads, const std::function<bool()>& interrupted);

private:
    struct Lane {
        StrategyMaker make = nullptr;
        Seat seat;
        Dice dice;
        double weight = 1;  // Lanes that bring gains get more of the work.
        Work credit = 0;    // An attempt that overruns its slice is paid off in the next rounds.
        std::unique_ptr<Strategy> strategy;
    };

    Terrain m_terrain;
    std::vector<Lane> m_lanes;
    Work m_slice;
    Recipe m_recipe;
};

}  // namespace stowage::search
