#include "core/explain/stacked_timeline.h"

#include <cmath>

namespace stowage {

double StepAxis::positionOf(Step step) const {
    return m_times ? (*m_times)[std::clamp<Step>(step, 0, std::ssize(*m_times) - 1)] : static_cast<double>(step);
}

Step StepAxis::stepAt(double position) const {
    if (!m_times) return static_cast<Step>(std::clamp(std::floor(position), 0.0, static_cast<double>(maxStep)));
    return std::max<Step>(std::ranges::upper_bound(*m_times, position) - m_times->begin() - 1, 0);
}

StackedTimeline::StackedTimeline(const Problem& problem, const IdVector<ItemId, std::uint8_t>& seriesOfItem,
                                 std::size_t seriesCount)
    : m_problem(problem) {
    std::vector<std::vector<Lifetime>> lifetimes(seriesCount);
    std::vector<std::vector<Bytes>> sizes(seriesCount);
    for (const Block& block : problem.blocks) {
        lifetimes[seriesOfItem[block.owner]].push_back(block.life);
        sizes[seriesOfItem[block.owner]].push_back(block.size);
    }
    for (std::size_t series = 0; series < seriesCount; ++series)
        m_series.push_back(sumOverSteps(lifetimes[series], sizes[series]));
}

StackedTimeline::Column StackedTimeline::at(Step step) const {
    Column column{.step = step};
    for (const Profile& series : m_series) column.bytes.push_back(series.at(step));
    return column;
}

std::vector<StackedTimeline::Column> StackedTimeline::sample(const StepAxis& axis, Lifetime steps,
                                                             std::size_t columns) const {
    const double from = axis.positionOf(steps.first);
    const double width = (axis.positionOf(steps.last + 1) - from) / static_cast<double>(columns);
    const auto stepAtEdge = [&](std::size_t edge) {
        return std::clamp(axis.stepAt(from + width * static_cast<double>(edge)), steps.first, steps.last);
    };
    const Profile& live = m_problem.live;
    std::vector<Column> sampled;
    for (std::size_t column = 0; column < columns; ++column) {
        const Step first = column == 0 ? steps.first : stepAtEdge(column);
        const Step last = column + 1 == columns ? steps.last : std::max(first, stepAtEdge(column + 1) - 1);
        const auto levels = std::span(live.levels).first(live.levelAt(last) + 1).subspan(live.levelAt(first));
        sampled.push_back(at(std::max(first, std::ranges::max_element(levels, {}, &Profile::Level::value)->from)));
    }
    return sampled;
}

}  // namespace stowage
