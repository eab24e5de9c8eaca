// Stacks the pieces of the fullest section without a gap, the longest at the bottom, and drops the others around them,
// largest first. Wherever that overflows, the pieces of the fullest section there go in next in the following pass.
#include "core/plan/search/first_fit.h"
#include "core/plan/search/strategy.h"

namespace stowage::search {
namespace {

class PeakFirst : public Strategy {
public:
    PeakFirst(const Terrain& terrain, Dice dice) : m_terrain(terrain), m_packing(terrain.packing), m_dice(dice) {}

    Finding advance(const Standing& standing, Meter& meter) override {
        Finding finding;
        while (m_affordable && meter.allowsMore() && !finding.settles(standing)) {
            if (m_passesLeft-- == 0) beginEpisode();
            const auto offsets = dropInOrder(
                m_packing, orderedBy(m_packing, [this](const Piece& piece) { return rankOf(piece); }), meter);
            m_affordable = offsets.has_value();
            if (!offsets) break;
            finding.offer(m_packing, standing, *offsets);
            learnFrom(*offsets, standing.goal);
        }
        return finding;
    }

private:
    std::uint32_t fullestIn(Sections run) const {
        const auto loads = m_terrain.loads.begin();
        return static_cast<std::uint32_t>(std::max_element(loads + run.begin, loads + run.end) - loads);
    }

    void beginEpisode() {
        m_passesLeft = static_cast<int>(m_dice.below(8));
        m_leftShare = m_stacked.empty() ? 0.5 : std::clamp(1.4 * m_dice.share() - 0.2, 0.02, 0.98);
        m_sizeWeight = m_stacked.empty() || m_dice.oneIn(2) ? 0 : m_dice.share();
        m_stacked = {fullestIn({0, m_packing.sectionCount})};
        m_boosts.assign(m_packing.pieces.size(), 0);
    }

    // Lowest first: the stack that it is in, and its place there.
    std::pair<std::ptrdiff_t, double> rankOf(const Piece& piece) const {
        const auto [begin, end] = piece.sections;
        const auto stack = std::ranges::find_if(
            m_stacked, [&](std::uint32_t section) { return piece.sections.overlaps({section, section + 1}); });
        const double size = std::log(piece.size);
        const double boost = m_boosts[indexOf(idOf(m_packing, piece))];
        if (stack == m_stacked.end()) return {std::ssize(m_stacked), -size - boost};
        const double reach = m_leftShare * (*stack + 1 - begin) + (1 - m_leftShare) * (end - *stack);
        return {stack - m_stacked.begin(), -std::log(reach) - m_sizeWeight * size - boost};
    }

    void learnFrom(const Offsets& offsets, Bytes goal) {
        const auto topOf = [&](const Piece& piece) { return offsets[idOf(m_packing, piece)] + piece.size; };
        const std::uint32_t section = fullestIn(std::ranges::max_element(m_packing.pieces, {}, topOf)->sections);
        if (m_dice.oneIn(2) && std::ranges::find(m_stacked, section) == m_stacked.end()) {
            m_stacked.push_back(section);
            return;
        }
        const auto step = static_cast<float>(m_dice.scale(0.2, 5));
        for (const PieceId id : offsets.ids()) m_boosts[indexOf(id)] += topOf(m_packing.pieces[id]) > goal ? step : 0;
    }

    const Terrain& m_terrain;
    const Packing& m_packing;
    Dice m_dice;
    int m_passesLeft = 0;
    double m_leftShare = 0;  // How much a stacked piece's reach to the left counts, against that to the right.
    double m_sizeWeight = 0;
    std::vector<std::uint32_t> m_stacked;
    std::vector<float> m_boosts;
    bool m_affordable = true;
};

}  // namespace

std::unique_ptr<Strategy> makePeakFirst(const Terrain& terrain, Dice dice, Seat /*seat*/) {
    return std::make_unique<PeakFirst>(terrain, dice);
}

}  // namespace stowage::search
