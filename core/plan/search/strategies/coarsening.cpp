// Coarsening: merges the pieces that fit together, packs the few that are left by exact search, and then lets each
// original piece sink into the room that merging left empty. Which merges to allow is found by hill climbing.
#include "core/plan/search/first_fit.h"
#include "core/plan/search/merged_pieces.h"
#include "core/plan/search/restarting_search.h"
#include "core/plan/search/strategy.h"
#include "core/plan/search/sub_packing.h"

namespace stowage::search {
namespace {

class Coarsening : public Strategy {
public:
    Coarsening(const Subproblem& subproblem, Rng rng, WorkerIndex index)
        : m_packing(subproblem.packing), m_rng(rng), m_attempts(index.number == 0 ? 0 : 1) {}

    std::string_view name() const override { return "merging blocks that fit together"; }

    SearchResult advance(const Incumbent& incumbent, WorkBudget& budget) override {
        constexpr int mostUseless = 3;
        SearchResult result;
        while (m_uselessAttempts < mostUseless && budget.allowsMore() && !result.isConclusive(incumbent)) {
            MergedPieces::Parameters parameters = nextParameters(incumbent);
            const MergedPieces merged(m_packing, parameters, m_rng, budget);
            const std::size_t count = merged.coarse().pieces.size();
            const bool isUseful = 2 * count <= m_packing.pieces.size() && suitsExactSearch(merged.coarse());
            m_uselessAttempts = isUseful ? 0 : m_uselessAttempts + 1;
            if (!isUseful) continue;
            if (const auto offsets = pack(merged, incumbent, budget)) result.offer(m_packing, incumbent, *offsets);
            learnFrom({costOf(merged, parameters.tolerance), std::move(parameters), merged.suspects()});
        }
        return result;
    }

private:
    struct Attempt {
        double cost = std::numeric_limits<double>::infinity();
        MergedPieces::Parameters parameters;
        std::vector<ChainCandidate::Key> suspects;
    };

    // Wrong chains leave pieces that fit nothing else, so the fewer are left, the better the merges. A large tolerance
    // leaves few whether its chains are right or not. The height would be a poor guide, as most attempts give no plan.
    static double costOf(const MergedPieces& merged, double tolerance) {
        constexpr double toleranceWeight = 10;
        const std::size_t leftOver = merged.coarse().pieces.size() + merged.suspects().size();
        return static_cast<double>(leftOver) * (1 + toleranceWeight * tolerance);
    }

    // The first attempts try no tolerance, a small one and a large one. Later ones mostly stay near the best so far.
    double nextTolerance() {
        constexpr std::array firstTolerances{0.0, 0.04, 0.2};
        const std::size_t attempt = m_attempts++;
        if (attempt < firstTolerances.size()) return firstTolerances[attempt];
        if (m_rng.oneIn(attempt)) return m_rng.logUniform(0.02, 0.3);
        return std::min(m_best.parameters.tolerance * m_rng.logUniform(0.85, 1.18), 0.5);
    }

    // Keeps most of what the best attempt postponed, and postpones most of its suspects too.
    MergedPieces::Parameters nextParameters(const Incumbent& incumbent) {
        MergedPieces::Parameters parameters{.capacity = incumbent.goal, .tolerance = nextTolerance()};
        const double growth = parameters.tolerance * m_rng.logUniform(0.1, 0.8) * static_cast<double>(incumbent.goal);
        if (!incumbent.onlyGoalMatters || m_rng.oneIn(2))
            parameters.capacity += std::min(static_cast<Bytes>(growth), incumbent.height - 1 - incumbent.goal);
        const auto keep = [&](const auto& chains, double share) {
            for (const ChainCandidate::Key& chain : chains) {
                if (m_rng.fraction() < share) parameters.postponed.insert(chain);
            }
        };
        keep(m_best.parameters.postponed, 0.75);
        keep(m_best.suspects, m_rng.logUniform(0.5, 1));
        return parameters;
    }

    // The climb starts again once it has stalled.
    void learnFrom(Attempt attempt) {
        constexpr int patience = 15;
        if (attempt.cost < m_best.cost) {
            m_best = std::move(attempt);
            m_stalled = 0;
        } else if (++m_stalled > patience) {
            m_best = {};
            m_attempts = 0;
        }
    }

    std::optional<Offsets> pack(const MergedPieces& merged, const Incumbent& incumbent, WorkBudget& budget) {
        constexpr int runs = 7;
        RestartingSearch search(merged.coarse());
        const Bytes least = std::max(incumbent.goal, std::ranges::max(loadsOf(merged.coarse())));
        // Sinking wins back part of the height, so a coarse plan somewhat above the incumbent is still worth having.
        Bytes most = incumbent.height + std::min((incumbent.height - incumbent.goal) / 2, maxBytes - incumbent.height);
        std::optional<Offsets> best;
        for (int run = 0; run < runs && least <= most; ++run) {
            const bool aimsAtLeast = run == 0 || (incumbent.onlyGoalMatters && run % 2 == 0);
            const Bytes capacity = least + (aimsAtLeast ? 0 : m_rng.fractionOf(most - least));
            const Offsets* guide = best && m_rng.oneIn(2) ? &*best : nullptr;
            if (search.attempt(capacity, guide, m_rng, budget) != ExactSearch::Feasibility::Fits) continue;
            best = search.offsets();
            most = std::min(capacity, heightOf(merged.coarse(), *best)) - 1;
        }
        if (!best) return std::nullopt;
        Offsets expanded = merged.expand(*best);
        if (heightOf(m_packing, expanded) <= incumbent.goal) return expanded;
        const auto order = orderedBy(m_packing, [&](const Piece& piece) { return expanded[idOf(m_packing, piece)]; });
        return packFirstFit(m_packing, order, budget).value_or(expanded);
    }

    const Packing& m_packing;
    Rng m_rng;
    std::size_t m_attempts;     // How many attempts the present climb has made.
    int m_uselessAttempts = 0;  // How many attempts in a row have left too many pieces.
    int m_stalled = 0;          // How many attempts ago the climb last improved.
    Attempt m_best;
};

}  // namespace

std::unique_ptr<Strategy> makeCoarsening(const Subproblem& subproblem, Rng rng, WorkerIndex index) {
    return std::make_unique<Coarsening>(subproblem, rng, index);
}

}  // namespace stowage::search
