#pragma once

#include "core/lower/grouping.h"

namespace stowage {

// Places steps along an axis, evenly or at the times at which they happened.
class StepAxis {
public:
    // Without recorded times, the axis has steps in any case. The trace must outlive it.
    StepAxis(const Trace& trace, bool inTime) : m_times(inTime && trace.times.size() > 1 ? &trace.times : nullptr) {}

    bool isInTime() const { return m_times != nullptr; }
    // Returns where a step begins, in steps or in microseconds.
    double positionOf(Step step) const;
    Step stepAt(double position) const;

private:
    const std::vector<double>* m_times;
};

// The live bytes of a problem over its steps, divided into series that add up to them.
class StackedTimeline {
public:
    struct Column {
        Step step = 0;             // Of the steps that the column covers, the one with the most live bytes.
        std::vector<Bytes> bytes;  // One amount for each series.
    };

    // A block belongs to the series of its owner. The problem must outlive the timeline. O(n).
    StackedTimeline(const Problem& problem, const IdVector<ItemId, std::uint8_t>& seriesOfItem,
                    std::size_t seriesCount);

    Column at(Step step) const;

    // Divides a range of steps into equal columns along the axis.
    std::vector<Column> sample(const StepAxis& axis, Lifetime steps, std::size_t columns) const;

private:
    const Problem& m_problem;
    std::vector<Profile> m_series;
};

}  // namespace stowage
