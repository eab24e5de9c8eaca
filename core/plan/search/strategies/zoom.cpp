// In a long run a few short stretches set the height. This takes a few thousand pieces around the highest one and
// gives them many quick passes, for less than one pass over everything would cost.
#include "core/plan/search/draft.h"

namespace stowage::search {
namespace {

class Zoom : public Mender {
public:
    using Mender::Mender;

private:
    bool mend(Draft& draft, Bytes goal, Meter& meter) override {
        constexpr Work perPieceAndStrategy = 5000;
        const Sections own = packing().pieces[draft.highest()].sections;
        const Sections run = hull(own, runAround(own.begin + (own.end - own.begin) / 2, dice().scale(200, 12'000)));
        std::vector<PieceId> free = draft.overlapping(run, meter);
        const std::size_t met = free.size();
        std::erase_if(free, [&](PieceId id) {
            return packing().pieces[id].pin || hull(run, packing().pieces[id].sections) != run;
        });
        if (2 * free.size() < met || 2 * free.size() > packing().pieces.size()) return false;

        const Draft::Patch patch = draft.patchOf(free, meter);
        const Terrain terrain(patch.packing);
        const Bytes least = std::max({goal, terrain.peak, pinnedHeight(patch.packing)});
        Offsets best = patch.offsets;
        for (const StrategyMaker make : {makePeakFirst, makeSettler}) {
            const Bytes height = heightOf(patch.packing, best);
            if (height <= least) break;
            Meter slice(perPieceAndStrategy * std::ssize(free), [&] { return meter.isInterrupted(); });
            Finding finding = make(terrain, Dice(dice().next()), {})->advance({best, height, least}, slice);
            meter.spend(slice.spent());
            if (finding.offsets) best = std::move(*finding.offsets);
        }
        draft.mend(patch, best);
        return true;
    }
};

}  // namespace

std::unique_ptr<Strategy> makeZoom(const Terrain& terrain, Dice dice, Seat /*seat*/) {
    return std::make_unique<Zoom>(terrain, dice);
}

}  // namespace stowage::search
