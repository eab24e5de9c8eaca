// Local repair of a window of time. In a long trace a few short windows set the height. This takes some thousands
// of pieces around the highest one and solves their critical core, for less than one pass over everything would cost.
#include "core/plan/search/local_repair.h"

namespace stowage::search {
namespace {

class WindowRepair : public LocalRepair {
public:
    using LocalRepair::LocalRepair;

    std::string_view name() const override { return "repacking a window of steps"; }

private:
    bool repair(WorkingPlan& plan, Bytes goal, WorkBudget& budget) override {
        constexpr Work perPiece = 10'000;
        const SectionRange own = packing().pieces[plan.highest()].sections;
        const std::uint32_t centre = own.begin + (own.end - own.begin) / 2;
        const SectionRange range = hull(own, rangeAround(centre, rng().logUniform(4000, 24'000)));
        std::vector<PieceId> movable = plan.overlapping(range, budget);
        const std::size_t overlapCount = movable.size();
        std::erase_if(movable, [&](PieceId id) {
            return packing().pieces[id].pin || hull(range, packing().pieces[id].sections) != range;
        });
        // A window is of no use if most of its pieces stick out of it, or if it holds most of the partition.
        if (2 * movable.size() < overlapCount || 2 * movable.size() > packing().pieces.size()) return false;

        const WorkingPlan::Neighbourhood neighbourhood = plan.neighbourhoodOf(movable, budget);
        const Subproblem subproblem(neighbourhood.packing);
        const Bytes least = std::max({goal, subproblem.peak, pinnedHeight(neighbourhood.packing)});
        const Bytes height = heightOf(neighbourhood.packing, neighbourhood.offsets);
        if (height <= least) return true;
        WorkBudget slice(perPiece * std::ssize(movable), [&] { return budget.isInterrupted(); });
        const SearchResult result =
            makeCriticalCore(subproblem, Rng(rng().next()), {})->advance({neighbourhood.offsets, height, least}, slice);
        budget.spend(slice.spent());
        if (result.offsets) plan.apply(neighbourhood, *result.offsets);
        return true;
    }
};

}  // namespace

std::unique_ptr<Strategy> makeWindowRepair(const Subproblem& subproblem, Rng rng, WorkerIndex /*index*/) {
    return std::make_unique<WindowRepair>(subproblem, rng);
}

}  // namespace stowage::search
