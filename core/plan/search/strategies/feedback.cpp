// Skyline packing, over and over: what ends up too high gets a higher priority, and so goes in sooner next time.
#include "core/base/max_tree.h"
#include "core/plan/search/skyline.h"
#include "core/plan/search/strategy.h"

#include <numeric>

namespace stowage::search {
namespace {

// Priorities are logarithms. Each opening favours long pieces, and something else besides.
enum class Opening : std::uint8_t { Length, Load, AtThePeak, Area, LengthAndSize, LatestEnd };
constexpr std::size_t openingCount = 6;

std::vector<float> openingPriorities(const Terrain& terrain, Opening opening) {
    const MaxTree<Bytes> loads(terrain.loads);
    std::vector<float> priorities;
    priorities.reserve(terrain.packing.pieces.size());
    for (const Piece& piece : terrain.packing.pieces) {
        const auto [begin, end] = piece.sections;
        const double length = std::log(end - begin);
        const double size = std::log(piece.size);
        const auto load = [&] {
            return static_cast<double>(loads.largest(begin, end)) / static_cast<double>(terrain.peak);
        };
        double priority = length + 1e-4 * size;
        if (opening == Opening::Area) priority += size;
        if (opening == Opening::LengthAndSize) priority += 0.2 * size;
        if (opening == Opening::AtThePeak && load() == 1) priority += 100;
        if (opening == Opening::Load) priority += 1000 * (load() - 1);
        if (opening == Opening::LatestEnd) priority = 10 * (end + length / 20) / terrain.packing.sectionCount;
        priorities.push_back(static_cast<float>(priority));
    }
    return priorities;
}

class Feedback : public Strategy {
public:
    Feedback(const Terrain& terrain, Dice dice, Seat seat) : m_terrain(terrain), m_dice(dice), m_seat(seat) {}

    Finding advance(const Standing& standing, Meter& meter) override {
        Finding finding{.recipe = standing.recipe};
        while (meter.allowsMore() && !finding.settles(standing)) {
            choosePriorities(standing.goal, finding.recipe);
            meter.spend(30 * std::ssize(m_priorities));
            auto offsets = packBySkyline(m_terrain.packing, m_terrain.tree(), m_priorities, meter);
            if (!offsets) break;
            m_offsets = std::move(*offsets);
            m_height = heightOf(m_terrain.packing, m_offsets);
            finding.offer(m_terrain.packing, standing, m_offsets);
            if (m_height < finding.recipe.height)
                finding.recipe = {std::make_shared<const std::vector<float>>(m_priorities), m_height};
            m_stalled = m_height < m_episodeBest ? 0 : m_stalled + 1;
            m_episodeBest = std::min(m_episodeBest, m_height);
        }
        return finding;
    }

private:
    // The lanes first share out the openings. Then come episodes, each with a step and a blame of its own.
    void choosePriorities(Bytes goal, const Recipe& best) {
        constexpr int patience = 12;
        const auto opening = [&](std::size_t number) {
            return openingPriorities(m_terrain, static_cast<Opening>(number));
        };
        if (m_seat.number < openingCount) {
            m_priorities = opening(std::exchange(m_seat.number, m_seat.number + m_seat.count));
        } else if (m_step == 0 || m_stalled > patience) {
            m_priorities = m_step > 0 && m_dice.oneIn(3) ? opening(m_dice.below(openingCount)) : *best.priorities;

            m_step = m_dice.scale(0.02, 2.7);
            m_blamesSections = m_dice.oneIn(2);
            m_episodeBest = maxBytes;
        } else {
            promoteAbove(goal + m_dice.partOf(std::min(m_height, best.height) - goal));
        }
    }

    // Either the pieces that end too high, or all that are live in the full sections where that happens.
    void promoteAbove(Bytes target) {
        const auto& pieces = m_terrain.packing.pieces;
        std::vector<int> tooHigh(m_terrain.loads.size() + 1);
        for (const PieceId id : pieces.ids()) {
            if (m_offsets[id] + pieces[id].size <= target) continue;
            if (!m_blamesSections) m_priorities[indexOf(id)] += static_cast<float>(m_step * (1 + 2 * m_dice.share()));
            ++tooHigh[pieces[id].sections.begin];
            --tooHigh[pieces[id].sections.end];
        }
        if (!m_blamesSections) return;
        std::partial_sum(tooHigh.begin(), tooHigh.end(), tooHigh.begin());
        std::vector<int> blamedBefore(tooHigh.size());
        for (std::size_t section = 0; section < m_terrain.loads.size(); ++section) {
            const bool full = (m_terrain.peak - m_terrain.loads[section]) / 4 <= m_height - m_terrain.peak;
            blamedBefore[section + 1] = blamedBefore[section] + (tooHigh[section] > 0 && full ? 1 : 0);
        }
        for (const PieceId id : pieces.ids()) {
            if (blamedBefore[pieces[id].sections.end] > blamedBefore[pieces[id].sections.begin])
                m_priorities[indexOf(id)] += static_cast<float>(m_step * (0.9 + 0.2 * m_dice.share()));
        }
    }

    const Terrain& m_terrain;
    Dice m_dice;
    Seat m_seat;  // Its number moves on to the next opening.
    int m_stalled = 0;
    double m_step = 0;
    bool m_blamesSections = false;
    std::vector<float> m_priorities;
    Offsets m_offsets;
    Bytes m_height = 0;
    Bytes m_episodeBest = maxBytes;
};

}  // namespace

std::unique_ptr<Strategy> makeFeedback(const Terrain& terrain, Dice dice, Seat seat) {
    return std::make_unique<Feedback>(terrain, dice, seat);
}

}  // namespace stowage::search
