#pragma once

#include "core/plan/search/piece_tree.h"

#include <memory>
#include <mutex>

namespace stowage::search {

// One independent part of a pool, and what all strategies want to know of it. Safe to share between threads.
class Terrain {
public:
    // The pieces must be in the order of their first sections.
    explicit Terrain(Packing pieces);

    const Packing packing;
    const std::vector<Bytes> loads;  // By section.
    const Bytes peak;
    const Bytes unit;  // The height of a plan in which nothing can sink is a multiple of it.

    const PieceTree& tree() const;

private:
    mutable std::once_flag m_built;
    mutable std::optional<PieceTree> m_tree;
};

// The priorities with which the skyline has done best, whether or not that is the best plan.
struct Recipe {
    std::shared_ptr<const std::vector<float>> priorities;
    Bytes height = maxBytes;
};

struct Standing {
    const Offsets& best;
    Bytes height = 0;
    Bytes goal = 0;  // Below the height. There is no use in going lower.
    Recipe recipe;
};

struct Finding {
    std::optional<Offsets> offsets;
    Bytes height = 0;
    Bytes bound = 0;  // Proved.
    Recipe recipe;

    // Keeps the offsets if they beat the standing and all that were offered before.
    void offer(const Packing& packing, const Standing& standing, const Offsets& candidate);
    bool settles(const Standing& standing) const {
        return (offsets && height <= standing.goal) || bound >= standing.height;
    }
};

// A way to lower a plan or raise its bound, which works in slices and remembers where it stopped.
class Strategy {
public:
    virtual ~Strategy() = default;
    virtual Finding advance(const Standing& standing, Meter& meter) = 0;
};

// Among the lanes that run one strategy.
struct Seat {
    std::size_t number = 0;
    std::size_t count = 1;
};

// See the strategies folder. The terrain must outlive the strategy.
using StrategyMaker = std::unique_ptr<Strategy> (*)(const Terrain&, Dice, Seat seat);
std::unique_ptr<Strategy> makeAimer(const Terrain& terrain, Dice dice, Seat seat);
std::unique_ptr<Strategy> makeDescender(const Terrain& terrain, Dice dice, Seat seat);
std::unique_ptr<Strategy> makeFeedback(const Terrain& terrain, Dice dice, Seat seat);
std::unique_ptr<Strategy> makePeakFirst(const Terrain& terrain, Dice dice, Seat seat);
std::unique_ptr<Strategy> makeZoom(const Terrain& terrain, Dice dice, Seat seat);
std::unique_ptr<Strategy> makeRepairer(const Terrain& terrain, Dice dice, Seat seat);
std::unique_ptr<Strategy> makeSettler(const Terrain& terrain, Dice dice, Seat seat);
std::unique_ptr<Strategy> makeWelder(const Terrain& terrain, Dice dice, Seat seat);

}  // namespace stowage::search
