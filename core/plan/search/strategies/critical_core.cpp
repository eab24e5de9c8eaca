// Exact search on the critical pieces alone, which are those that are large for the room that their sections have to
// spare. First fit places all others around them, and those that then end too high count as more critical next time.
// If the critical pieces cannot fit, neither can all, so this also raises the bound of a problem of any size.
#include "core/base/max_tree.h"
#include "core/plan/search/first_fit.h"
#include "core/plan/search/restarting_search.h"
#include "core/plan/search/strategy.h"
#include "core/plan/search/sub_packing.h"

namespace stowage::search {
namespace {

class CriticalCore : public Strategy {
public:
    CriticalCore(const Subproblem& subproblem, Rng rng)
        : m_subproblem(subproblem), m_packing(subproblem.packing), m_rng(rng) {
        m_boosts.assign(m_packing.pieces.size(), 1);
        const MaxTree<Bytes> loads(subproblem.loads);
        m_highestLoads.reserve(m_packing.pieces.size());
        for (const Piece& piece : m_packing.pieces)
            m_highestLoads.append(loads.largest(piece.sections.begin, piece.sections.end));
    }

    std::string_view name() const override { return "exact search on the critical blocks"; }

    SearchResult advance(const Incumbent& incumbent, WorkBudget& budget) override {
        SearchResult result;
        while (m_affordable && budget.allowsMore() && !result.isConclusive(incumbent)) {
            const Bytes height = result.offsets ? result.height : incumbent.height;
            const Bytes goal = std::max(incumbent.goal, result.bound);
            if (goal >= height) break;
            if (m_attempt && goal <= m_capacity && m_capacity < height) {
                continueAttempt(incumbent, result, budget);
                continue;
            }
            m_capacity = goal + static_cast<Bytes>(m_relaxation * static_cast<double>(height - 1 - goal));
            startAttempt(budget);
        }
        return result;
    }

private:
    // One run on a large core can cost more than a round allows, so an attempt may go on over several rounds.
    struct Attempt {
        explicit Attempt(SubPacking chosen) : core(std::move(chosen)), search(core.packing) {}

        SubPacking core;
        RestartingSearch search;
        int runsLeft = 7;
    };

    // A piece of criticality 1 is as large as the room that its fullest section has to spare.
    double criticalityOf(PieceId id) const {
        const Bytes spare = std::max<Bytes>(m_capacity - m_highestLoads[id], 0) + 1;
        return m_boosts[id] * static_cast<double>(m_packing.pieces[id].size) / static_cast<double>(spare);
    }

    // The positions of the result are ids of the whole packing.
    SubPacking chooseCore(WorkBudget& budget) const {
        std::vector<Piece> pieces;
        std::vector<PieceId> ids;
        for (const PieceId id : m_packing.pieces.ids()) {
            if (!m_packing.pieces[id].pin && criticalityOf(id) < m_threshold) continue;
            pieces.push_back(m_packing.pieces[id]);
            ids.push_back(id);
        }
        budget.spend(10 * std::ssize(m_packing.pieces) + 250 * std::ssize(pieces));
        SubPacking core = makeSubPacking(pieces);
        joinSections(core.packing);
        for (std::uint32_t& position : core.positions) position = static_cast<std::uint32_t>(ids[position]);
        return core;
    }

    void startAttempt(WorkBudget& budget) {
        constexpr double highestThreshold = 20;
        m_attempt.reset();
        if (SubPacking core = chooseCore(budget); suitsExactSearch(core.packing)) {
            m_attempt = std::make_unique<Attempt>(std::move(core));
            return;
        }
        m_threshold *= 4;
        m_affordable = m_threshold < highestThreshold;
    }

    void continueAttempt(const Incumbent& incumbent, SearchResult& result, WorkBudget& budget) {
        using enum ExactSearch::Feasibility;
        const auto feasibility = m_attempt->core.packing.pieces.empty()
                                     ? Fits
                                     : m_attempt->search.attempt(m_capacity, nullptr, m_rng, budget);
        if (feasibility == Unknown && --m_attempt->runsLeft > 0) return;
        const std::unique_ptr<Attempt> finished = std::move(m_attempt);
        if (feasibility == Impossible) result.bound = alignUp(m_capacity + 1, m_subproblem.unit);
        if (feasibility != Fits) {
            // The next attempt has another threshold and, half the time, more room.
            m_relaxation = m_rng.oneIn(2) ? 0 : m_rng.fraction();
            m_threshold = m_rng.logUniform(0.2, 1.5);
            return;
        }
        const auto offsets = placeAround(finished->core, finished->search.offsets(), budget);
        m_affordable = offsets.has_value();
        if (!offsets) return;
        result.offer(m_packing, incumbent, *offsets);
        promoteAboveCapacity(*offsets);
    }

    std::optional<Offsets> placeAround(const SubPacking& core, const Offsets& coreOffsets, WorkBudget& budget) const {
        constexpr double lengthWeight = 0.3;
        Packing fixed = m_packing;
        for (const PieceId id : core.positions.ids()) fixed.pieces.at(core.positions[id]).pin = coreOffsets[id];
        const auto order = orderedBy(fixed, [&](const Piece& piece) {
            return -criticalityOf(idOf(fixed, piece)) *
                   std::pow(piece.sections.end - piece.sections.begin, lengthWeight);
        });
        return packFirstFit(fixed, order, budget);
    }

    // Such a piece is placed sooner next time. If it ends too high once more, it joins the core.
    void promoteAboveCapacity(const Offsets& offsets) {
        for (const PieceId id : offsets.ids()) {
            if (offsets[id] + m_packing.pieces[id].size > m_capacity)
                m_boosts[id] *= std::clamp(m_threshold / 2 / criticalityOf(id), 2.0, 1e9);
        }
    }

    const Subproblem& m_subproblem;
    const Packing& m_packing;
    Rng m_rng;
    IdVector<PieceId, Bytes> m_highestLoads;
    IdVector<PieceId, double> m_boosts;
    std::unique_ptr<Attempt> m_attempt;
    Bytes m_capacity = 0;
    double m_relaxation = 0;   // How far the capacity lies from the goal towards the incumbent.
    double m_threshold = 0.3;  // The least criticality in the core.
    bool m_affordable = true;  // It turns false once the core is too large at any threshold, or first fit has given up.
};

}  // namespace

std::unique_ptr<Strategy> makeCriticalCore(const Subproblem& subproblem, Rng rng, WorkerIndex /*index*/) {
    return std::make_unique<CriticalCore>(subproblem, rng);
}

}  // namespace stowage::search
