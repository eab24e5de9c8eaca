// Frees a few pieces around the one that ends highest, pins the rest, and has the exact search pack them lower.
#include "core/plan/search/draft.h"
#include "core/plan/search/restarts.h"

namespace stowage::search {
namespace {

class Repairer : public Mender {
public:
    using Mender::Mender;

private:
    // Near the culprit in time, in height, or both, and large rather than small: the mix is drawn anew each time.
    std::vector<PieceId> chooseFree(const Draft& draft, PieceId culprit, Meter& meter) {
        const double count = dice().scale(10, 300);
        const auto [begin, end] = packing().pieces[culprit].sections;
        const auto centre = static_cast<std::uint32_t>(begin + dice().below(end - begin));
        const Sections run = runAround(centre, count * dice().scale(0.1, 16));
        const double timeWeight = dice().share();
        const double depthWeight = dice().oneIn(2) ? 0 : 2 * dice().share();
        const double sizeWeight = dice().share();

        std::vector<std::pair<double, PieceId>> ranked;
        for (const PieceId id : draft.overlapping(run, meter)) {
            const Piece& piece = packing().pieces[id];
            if (piece.pin || id == culprit) continue;
            const auto away = std::max<std::int64_t>(
                {std::int64_t{piece.sections.begin} - end, std::int64_t{begin} - piece.sections.end, 0});
            const Bytes depth = draft.topOf(culprit) - draft.topOf(id) + packing().pieces[culprit].size;
            const double distance =
                timeWeight * std::log(away + 2) + depthWeight * std::log(depth) - sizeWeight * std::log(piece.size);
            ranked.emplace_back(distance + 0.2 * dice().share(), id);
        }
        meter.spend(70 * std::ssize(ranked));
        const std::size_t kept = std::min(ranked.size(), static_cast<std::size_t>(count));
        std::ranges::nth_element(ranked, ranked.begin() + static_cast<std::ptrdiff_t>(kept));
        std::vector<PieceId> free{culprit};
        for (const auto& entry : std::span(ranked).first(kept)) free.push_back(entry.second);
        std::ranges::sort(free);
        return free;
    }

    // Ambitious first, and more modest after each failure.
    bool mend(Draft& draft, Bytes goal, Meter& meter) override {
        constexpr int attempts = 3;
        constexpr Work dearest = 200'000'000;
        const Bytes top = draft.height();
        const Draft::Patch patch = draft.patchOf(chooseFree(draft, draft.highest(), meter), meter);
        if (Frontier::costOf(patch.packing) > dearest) return true;
        Restarts restarts(patch.packing);
        Bytes gain = dice().oneIn(3) ? top - goal : dice().partOf(top - goal);
        for (int attempt = 0; attempt < attempts; ++attempt, gain /= 8) {
            const Offsets* guide = dice().oneIn(2) ? &patch.offsets : nullptr;
            if (restarts.attempt(top - std::max<Bytes>(gain, 1), guide, dice(), meter) != ExactSearch::Verdict::Fits)
                continue;
            draft.mend(patch, restarts.offsets());
            break;
        }
        return true;
    }
};

}  // namespace

std::unique_ptr<Strategy> makeRepairer(const Terrain& terrain, Dice dice, Seat /*seat*/) {
    return std::make_unique<Repairer>(terrain, dice);
}

}  // namespace stowage::search
