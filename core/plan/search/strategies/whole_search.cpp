// Exact search on a whole part: straight at the goal, or step by step down from the best plan. Either can prove.
#include "core/plan/search/restarts.h"
#include "core/plan/search/strategy.h"

namespace stowage::search {
namespace {

class WholeSearch : public Strategy {
public:
    WholeSearch(const Terrain& terrain, Dice dice, bool descends)
        : m_terrain(terrain), m_dice(dice), m_descends(descends), m_restarts(terrain.packing) {}

    Finding advance(const Standing& standing, Meter& meter) override {
        Finding finding;
        while (meter.allowsMore() && !finding.settles(standing)) {
            const Bytes height = finding.offsets ? finding.height : standing.height;
            const Bytes goal = std::max(standing.goal, finding.bound);
            if (goal >= height) break;
            const Bytes aim = m_descends ? height : goal;
            if (std::exchange(m_aim, aim) != aim) m_restarts.startOver();
            const Offsets* guide = finding.offsets ? &*finding.offsets : &standing.best;
            const Bytes capacity = m_descends ? stepDown(height, goal) : goal;
            // The best plan is a good guide to one that is a little lower, and a poor one to the goal.
            const bool guided = m_descends != m_dice.oneIn(4);
            const auto verdict = m_restarts.attempt(capacity, guided ? guide : nullptr, m_dice, meter);
            if (verdict == ExactSearch::Verdict::Fits) finding.offer(m_terrain.packing, standing, m_restarts.offsets());
            if (verdict == ExactSearch::Verdict::Impossible) finding.bound = alignUp(capacity + 1, m_terrain.unit);
        }
        return finding;
    }

private:
    // Only the least step can prove the plan optimal.
    Bytes stepDown(Bytes height, Bytes goal) {
        const double share = m_dice.oneIn(2) ? 0 : m_dice.scale(0.02, 0.5);
        return height - 1 - static_cast<Bytes>(share * static_cast<double>(height - goal));
    }

    const Terrain& m_terrain;
    Dice m_dice;
    bool m_descends;
    Restarts m_restarts;
    Bytes m_aim = 0;
};

}  // namespace

std::unique_ptr<Strategy> makeAimer(const Terrain& terrain, Dice dice, Seat /*seat*/) {
    return std::make_unique<WholeSearch>(terrain, dice, false);
}

std::unique_ptr<Strategy> makeDescender(const Terrain& terrain, Dice dice, Seat /*seat*/) {
    return std::make_unique<WholeSearch>(terrain, dice, true);
}

}  // namespace stowage::search
