// Squeaky-wheel optimisation around the skyline heuristic: after each pass, the pieces that ended too high get a higher
// priority, and so are placed sooner in the next.
#include "core/base/max_tree.h"
#include "core/plan/search/skyline.h"
#include "core/plan/search/strategy.h"

#include <numeric>

namespace stowage::search {
namespace {

// The rules for initial priorities, which are logarithms. Each favours long-lived pieces, and most something besides.
enum class InitialRule : std::uint8_t { Length, Load, AtThePeak, Area, LengthAndSize, LatestEnd };
constexpr std::size_t initialRuleCount = 6;

std::vector<float> initialPriorities(const Subproblem& subproblem, InitialRule rule) {
    const MaxTree<Bytes> loads(subproblem.loads);
    std::vector<float> priorities;
    priorities.reserve(subproblem.packing.pieces.size());
    for (const Piece& piece : subproblem.packing.pieces) {
        const auto [begin, end] = piece.sections;
        const double length = std::log(end - begin);
        const double size = std::log(piece.size);
        const auto load = [&] {
            return static_cast<double>(loads.largest(begin, end)) / static_cast<double>(subproblem.peak);
        };
        double priority = length + 1e-4 * size;
        if (rule == InitialRule::Area) priority += size;
        if (rule == InitialRule::LengthAndSize) priority += 0.2 * size;
        if (rule == InitialRule::AtThePeak && load() == 1) priority += 100;
        if (rule == InitialRule::Load) priority += 1000 * (load() - 1);
        if (rule == InitialRule::LatestEnd) priority = 10 * (end + length / 20) / subproblem.packing.sectionCount;
        priorities.push_back(static_cast<float>(priority));
    }
    return priorities;
}

class SqueakyWheel : public Strategy {
public:
    SqueakyWheel(const Subproblem& subproblem, Rng rng, WorkerIndex index)
        : m_subproblem(subproblem), m_rng(rng), m_nextRule(index.number), m_workerCount(index.count) {}

    std::string_view name() const override { return "placing first the boxes that stuck out"; }

    SearchResult advance(const Incumbent& incumbent, WorkBudget& budget) override {
        SearchResult result{.bestPriorities = incumbent.bestPriorities};
        while (budget.allowsMore() && !result.isConclusive(incumbent)) {
            choosePriorities(incumbent.goal, result.bestPriorities);
            budget.spend(30 * std::ssize(m_priorities));
            auto offsets = packBySkyline(m_subproblem.packing, m_subproblem.tree(), m_priorities, budget);
            if (!offsets) break;
            m_offsets = std::move(*offsets);
            m_height = heightOf(m_subproblem.packing, m_offsets);
            result.offer(m_subproblem.packing, incumbent, m_offsets);
            if (m_height < result.bestPriorities.height)
                result.bestPriorities = {std::make_shared<const std::vector<float>>(m_priorities), m_height};
            m_stalled = m_height < m_episodeBest ? 0 : m_stalled + 1;
            m_episodeBest = std::min(m_episodeBest, m_height);
        }
        return result;
    }

private:
    // The workers first divide the initial rules among themselves. After that the search runs in episodes, each with
    // its own step size and way of assigning blame. An episode ends when it has stopped improving.
    void choosePriorities(Bytes goal, const BestPriorities& best) {
        constexpr int patience = 12;
        const auto initial = [&](std::size_t number) {
            return initialPriorities(m_subproblem, static_cast<InitialRule>(number));
        };
        if (m_nextRule < initialRuleCount) {
            m_priorities = initial(m_nextRule);
            m_nextRule += m_workerCount;
        } else if (m_step == 0 || m_stalled > patience) {
            const bool startsAfresh = m_step > 0 && m_rng.oneIn(3);
            m_priorities = startsAfresh ? initial(m_rng.below(initialRuleCount)) : *best.priorities;
            m_step = m_rng.logUniform(0.02, 2.7);
            m_blamesSections = m_rng.oneIn(2);
            m_episodeBest = maxBytes;
        } else {
            promoteAbove(goal + m_rng.fractionOf(std::min(m_height, best.height) - goal));
        }
    }

    // Promotes either the pieces that end above the target, or all that are live in the nearly full sections where some
    // do.
    void promoteAbove(Bytes target) {
        const auto& pieces = m_subproblem.packing.pieces;
        std::vector<int> tooHigh(m_subproblem.loads.size() + 1);
        for (const PieceId id : pieces.ids()) {
            if (m_offsets[id] + pieces[id].size <= target) continue;
            if (!m_blamesSections) m_priorities[indexOf(id)] += static_cast<float>(m_step * (1 + 2 * m_rng.fraction()));
            ++tooHigh[pieces[id].sections.begin];
            --tooHigh[pieces[id].sections.end];
        }
        if (!m_blamesSections) return;
        std::partial_sum(tooHigh.begin(), tooHigh.end(), tooHigh.begin());
        std::vector<int> blamedBefore(tooHigh.size());
        for (std::size_t section = 0; section < m_subproblem.loads.size(); ++section) {
            const bool full = (m_subproblem.peak - m_subproblem.loads[section]) / 4 <= m_height - m_subproblem.peak;
            blamedBefore[section + 1] = blamedBefore[section] + (tooHigh[section] > 0 && full ? 1 : 0);
        }
        for (const PieceId id : pieces.ids()) {
            if (blamedBefore[pieces[id].sections.end] > blamedBefore[pieces[id].sections.begin])
                m_priorities[indexOf(id)] += static_cast<float>(m_step * (0.9 + 0.2 * m_rng.fraction()));
        }
    }

    const Subproblem& m_subproblem;
    Rng m_rng;
    std::size_t m_nextRule;
    std::size_t m_workerCount;
    int m_stalled = 0;  // How many passes ago this episode last improved.
    double m_step = 0;  // It is 0 until the first episode.
    bool m_blamesSections = false;
    std::vector<float> m_priorities;
    Offsets m_offsets;
    Bytes m_height = 0;
    Bytes m_episodeBest = maxBytes;
};

}  // namespace

std::unique_ptr<Strategy> makeSqueakyWheel(const Subproblem& subproblem, Rng rng, WorkerIndex index) {
    return std::make_unique<SqueakyWheel>(subproblem, rng, index);
}

}  // namespace stowage::search
