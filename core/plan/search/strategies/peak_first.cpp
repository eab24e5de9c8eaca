// Stacks the pieces of the fullest section without a gap, the longest-lived at the bottom, and places the others around
// them by first fit, largest first. The next pass either also stacks the fullest section under the piece that ended
// highest, or places the pieces that ended too high sooner.
#include "core/plan/search/first_fit.h"
#include "core/plan/search/strategy.h"

namespace stowage::search {
namespace {

class PeakFirst : public Strategy {
public:
    PeakFirst(const Subproblem& subproblem, Rng rng)
        : m_subproblem(subproblem), m_packing(subproblem.packing), m_rng(rng) {}

    std::string_view name() const override { return "stacking the fullest step first"; }

    SearchResult advance(const Incumbent& incumbent, WorkBudget& budget) override {
        SearchResult result;
        while (m_affordable && budget.allowsMore() && !result.isConclusive(incumbent)) {
            if (m_passesLeft-- == 0) beginEpisode();
            const auto order = orderedBy(m_packing, [this](const Piece& piece) { return rankOf(piece); });
            const auto offsets = packFirstFit(m_packing, order, budget);
            m_affordable = offsets.has_value();
            if (!offsets) break;
            result.offer(m_packing, incumbent, *offsets);
            learnFrom(*offsets, incumbent.goal);
        }
        return result;
    }

private:
    std::uint32_t fullestIn(SectionRange range) const {
        const auto loads = m_subproblem.loads.begin();
        return static_cast<std::uint32_t>(std::max_element(loads + range.begin, loads + range.end) - loads);
    }

    void beginEpisode() {
        m_passesLeft = static_cast<int>(m_rng.below(8));
        m_leftWeight = m_stacked.empty() ? 0.5 : std::clamp(1.4 * m_rng.fraction() - 0.2, 0.02, 0.98);
        m_sizeWeight = m_stacked.empty() || m_rng.oneIn(2) ? 0 : m_rng.fraction();
        m_stacked = {fullestIn({0, m_packing.sectionCount})};
        m_boosts.assign(m_packing.pieces.size(), 0);
    }

    // A piece's sort key: the first stacked section that it is live in, and then its place in that stack.
    std::pair<std::ptrdiff_t, double> rankOf(const Piece& piece) const {
        const auto [begin, end] = piece.sections;
        const auto stack = std::ranges::find_if(
            m_stacked, [&](std::uint32_t section) { return piece.sections.overlaps({section, section + 1}); });
        const double size = std::log(piece.size);
        const double boost = m_boosts[indexOf(idOf(m_packing, piece))];
        if (stack == m_stacked.end()) return {std::ssize(m_stacked), -size - boost};
        const double reach = m_leftWeight * (*stack + 1 - begin) + (1 - m_leftWeight) * (end - *stack);
        return {stack - m_stacked.begin(), -std::log(reach) - m_sizeWeight * size - boost};
    }

    void learnFrom(const Offsets& offsets, Bytes goal) {
        const auto topOf = [&](const Piece& piece) { return offsets[idOf(m_packing, piece)] + piece.size; };
        const Piece& highest = *std::ranges::max_element(m_packing.pieces, {}, topOf);
        const std::uint32_t section = fullestIn(highest.sections);
        if (m_rng.oneIn(2) && std::ranges::find(m_stacked, section) == m_stacked.end()) {
            m_stacked.push_back(section);
            return;
        }
        const auto step = static_cast<float>(m_rng.logUniform(0.2, 5));
        for (const PieceId id : offsets.ids()) m_boosts[indexOf(id)] += topOf(m_packing.pieces[id]) > goal ? step : 0;
    }

    const Subproblem& m_subproblem;
    const Packing& m_packing;
    Rng m_rng;
    int m_passesLeft = 0;
    double m_leftWeight = 0;  // How much a stacked piece's reach to the left counts, against that to the right.
    double m_sizeWeight = 0;
    std::vector<std::uint32_t> m_stacked;  // The sections whose pieces are placed first, in this order.
    std::vector<float> m_boosts;
    bool m_affordable = true;  // It turns false once a pass of first fit has given up.
};

}  // namespace

std::unique_ptr<Strategy> makePeakFirst(const Subproblem& subproblem, Rng rng, WorkerIndex /*index*/) {
    return std::make_unique<PeakFirst>(subproblem, rng);
}

}  // namespace stowage::search
