// Local repair by exact search: frees a few pieces around the one that ends highest, pins the rest, and repacks the
// freed ones lower.
#include "core/plan/search/local_repair.h"
#include "core/plan/search/restarting_search.h"

namespace stowage::search {
namespace {

class ExactRepair : public LocalRepair {
public:
    using LocalRepair::LocalRepair;

    std::string_view name() const override { return "exact repair around the highest block"; }

private:
    // Prefers pieces that are large, and near the highest one in time or in offset. The weights are drawn anew each
    // time.
    std::vector<PieceId> chooseMovable(const WorkingPlan& plan, PieceId highest, WorkBudget& budget) {
        const double count = rng().logUniform(10, 300);
        const auto [begin, end] = packing().pieces[highest].sections;
        const auto centre = static_cast<std::uint32_t>(begin + rng().below(end - begin));
        const SectionRange range = rangeAround(centre, count * rng().logUniform(0.1, 16));
        const double timeWeight = rng().fraction();
        const double depthWeight = rng().oneIn(2) ? 0 : 2 * rng().fraction();
        const double sizeWeight = rng().fraction();

        std::vector<std::pair<double, PieceId>> ranked;
        for (const PieceId id : plan.overlapping(range, budget)) {
            const Piece& piece = packing().pieces[id];
            if (piece.pin || id == highest) continue;
            const std::int64_t sectionsAfter = std::int64_t{piece.sections.begin} - end;
            const std::int64_t sectionsBefore = std::int64_t{begin} - piece.sections.end;
            const auto away = std::max<std::int64_t>({sectionsAfter, sectionsBefore, 0});
            const Bytes depth = plan.topOf(highest) - plan.topOf(id) + packing().pieces[highest].size;
            const double distance =
                timeWeight * std::log(away + 2) + depthWeight * std::log(depth) - sizeWeight * std::log(piece.size);
            ranked.emplace_back(distance + 0.2 * rng().fraction(), id);
        }
        budget.spend(70 * std::ssize(ranked));
        const std::size_t kept = std::min(ranked.size(), static_cast<std::size_t>(count));
        std::ranges::nth_element(ranked, ranked.begin() + static_cast<std::ptrdiff_t>(kept));
        std::vector<PieceId> movable{highest};
        for (const auto& entry : std::span(ranked).first(kept)) movable.push_back(entry.second);
        std::ranges::sort(movable);
        return movable;
    }

    // The first attempt asks for a large gain, and each failure divides it by eight.
    bool repair(WorkingPlan& plan, Bytes goal, WorkBudget& budget) override {
        constexpr int attempts = 3;
        constexpr Work mostSetUp = 200'000'000;
        const Bytes top = plan.height();
        const std::vector<PieceId> movable = chooseMovable(plan, plan.highest(), budget);
        const WorkingPlan::Neighbourhood neighbourhood = plan.neighbourhoodOf(movable, budget);
        if (PartialPacking::costOf(neighbourhood.packing) > mostSetUp) return true;
        RestartingSearch search(neighbourhood.packing);
        Bytes gain = rng().oneIn(3) ? top - goal : rng().fractionOf(top - goal);
        for (int attempt = 0; attempt < attempts; ++attempt, gain /= 8) {
            const Offsets* guide = rng().oneIn(2) ? &neighbourhood.offsets : nullptr;
            const Bytes capacity = top - std::max<Bytes>(gain, 1);
            if (search.attempt(capacity, guide, rng(), budget) != ExactSearch::Feasibility::Fits) continue;
            plan.apply(neighbourhood, search.offsets());
            break;
        }
        return true;
    }
};

}  // namespace

std::unique_ptr<Strategy> makeExactRepair(const Subproblem& subproblem, Rng rng, WorkerIndex /*index*/) {
    return std::make_unique<ExactRepair>(subproblem, rng);
}

}  // namespace stowage::search
