// Operators that take some of the elements of a tensor.
#include "core/io/tflite/shapes/rules.h"

#include <cmath>

namespace stowage::tflite {
namespace {

// The positions that a slice takes along one axis. `start` is NaN if it is known only at run time.
struct Progression {
    double start = 0;
    std::int64_t step = 1;
    std::int64_t count = 0;
};

// Returns the elements of operand 0 that lie at the given positions along each of its first axes, if all are known.
Elements elementsAt(const Call& call, const std::vector<Elements>& positionsByAxis) {
    Elements taken = call.operand(0).elements;
    if (std::ssize(taken) != call.count(0) || taken.empty()) return {};
    const TensorShape& shape = call.shape(0);
    for (std::size_t axis = 0; axis < positionsByAxis.size(); ++axis) {
        const std::int64_t run = elementCount(axesOf(shape, axis + 1));
        const Elements before = std::exchange(taken, {});
        for (auto block = before.begin(); block != before.end(); block += shape[axis] * run) {
            for (const double position : positionsByAxis[axis]) {
                const bool isWithin = position >= 0 && position < static_cast<double>(shape[axis]);
                if (!isWithin) return {};
                std::copy_n(block + integerOf(position) * run, run, std::back_inserter(taken));
            }
        }
    }
    return taken;
}

Elements positionsOf(const Progression& progression) {
    if (progression.count > maxTrackedElements) return {};
    Elements positions;
    for (std::int64_t index = 0; index < progression.count; ++index)
        positions.push_back(progression.start + static_cast<double>(index * progression.step));
    return positions;
}

// A length of -1 reaches to the end.
void slice(Call& call) {
    TensorShape shape = call.integers(2);
    const TensorShape& input = call.shape(0, shape.size());
    const Elements starts = call.elements(1);
    std::vector<Elements> positions;
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
        if (shape[axis] == -1) shape[axis] = input[axis] - integerOf(starts.at(axis));
        const std::int64_t leastStart = std::isnan(starts.at(axis)) ? 0 : integerOf(starts[axis]);
        if (leastStart + shape[axis] > input[axis]) cannotRun("its slice lies beyond {}", describe(input));
        positions.push_back(positionsOf({.start = starts[axis], .count = shape[axis]}));
    }
    call.setResult(std::move(shape), elementsAt(call, positions));
}

// The entries of a STRIDED_SLICE, each of which is like one index in a NumPy subscript.
class Subscript {
public:
    explicit Subscript(const Call& call)
        : m_options(call.options<StridedSliceOptionsT>()),
          m_begins(call.elements(1)),
          m_ends(call.elements(2)),
          m_steps(call.integers(3)) {}

    std::size_t size() const { return m_steps.size(); }
    bool isEllipsis(std::size_t entry) const { return isSet(m_options.ellipsis_mask, entry); }
    bool addsAxis(std::size_t entry) const { return !isEllipsis(entry) && isSet(m_options.new_axis_mask, entry); }
    bool dropsAxis(std::size_t entry) const { return isSet(m_options.shrink_axis_mask, entry); }

    std::size_t axesTakenAfter(std::size_t entry) const {
        std::size_t count = 0;
        while (++entry < size()) count += addsAxis(entry) ? 0 : 1;
        return count;
    }

    Progression along(std::size_t entry, std::int64_t length) const {
        const std::int64_t step = m_steps[entry];
        if (step == 0) cannotRun("a stride is 0");
        const bool startsAtEdge = isSet(m_options.begin_mask, entry);
        if (dropsAxis(entry)) {
            const double index = startsAtEdge ? 0 : m_begins.at(entry);
            return {.start = index < 0 ? index + static_cast<double>(length) : index, .count = 1};
        }
        const auto stepsIn = [&](std::int64_t distance) {
            return std::max<std::int64_t>((distance + step - (step > 0 ? 1 : -1)) / step, 0);
        };
        if (m_options.ends_are_lengths) return {.start = std::nan(""), .count = stepsIn(integerOf(m_ends.at(entry)))};

        const std::int64_t lowest = step > 0 ? 0 : -1;
        const std::int64_t highest = length + lowest;
        const auto clamped = [&](double bound) {
            const std::int64_t position = integerOf(bound);
            return std::clamp(position < 0 ? position + length : position, lowest, highest);
        };
        const auto [firstEdge, lastEdge] = step > 0 ? std::pair(lowest, highest) : std::pair(highest, lowest);
        const std::int64_t start = startsAtEdge ? firstEdge : clamped(m_begins.at(entry));
        const std::int64_t end = isSet(m_options.end_mask, entry) ? lastEdge : clamped(m_ends.at(entry));
        return {.start = static_cast<double>(start), .step = step, .count = stepsIn(end - start)};
    }

private:
    static bool isSet(std::int32_t mask, std::size_t entry) { return entry < 32 && ((mask >> entry) & 1) != 0; }

    StridedSliceOptionsT m_options;
    Elements m_begins;
    Elements m_ends;
    std::vector<std::int64_t> m_steps;
};

void stridedSlice(Call& call) {
    const TensorShape& input = call.shape(0);
    const Subscript subscript(call);
    TensorShape shape;
    std::vector<Elements> positions;  // This has an entry for each axis of the input that has been passed.
    const auto take = [&](const Progression& progression, bool keepsAxis) {
        if (keepsAxis) shape.push_back(progression.count);
        positions.push_back(positionsOf(progression));
    };
    for (std::size_t entry = 0; entry < subscript.size(); ++entry) {
        if (subscript.addsAxis(entry)) {
            shape.push_back(1);
        } else if (subscript.isEllipsis(entry)) {
            const std::size_t later = subscript.axesTakenAfter(entry);
            // The kernel departs from NumPy here, and drops later entries.
            if (positions.size() + later >= input.size() && entry + 1 < subscript.size())
                throw NoShape(Obstacle::NoRule, "there is no rule for an ellipsis that stands for no axis");
            while (positions.size() + later < input.size()) take({.count = input[positions.size()]}, true);
        } else {
            take(subscript.along(entry, input.at(positions.size())), !subscript.dropsAxis(entry));
        }
    }
    call.setResult(joined(std::move(shape), axesOf(input, positions.size())), elementsAt(call, positions));
}

void gather(Call& call) {
    const auto options = call.options<GatherOptionsT>();
    const TensorShape& input = call.shape(0);
    const TensorShape& indices = call.shape(1);
    const std::size_t axis = axisOf(options.axis, input.size());
    const std::size_t batchAxes =
        options.batch_dims < 0 ? axisOf(options.batch_dims, indices.size()) : options.batch_dims;
    if (axesOf(input, 0, batchAxes) != axesOf(indices, 0, batchAxes))
        cannotRun("{} and {} differ in their batch", describe(input), describe(indices));
    const TensorShape front = joined(axesOf(input, 0, axis), axesOf(indices, batchAxes));
    call.setResult(joined(front, axesOf(input, axis + 1)),
                   axis == 0 ? elementsAt(call, {call.elements(1)}) : Elements());
}

// The last axis of the indices holds the coordinates of one slice.
void gatherSlices(Call& call) {
    const TensorShape& indices = call.shape(1);
    const std::size_t last = axisOf(-1, indices.size());
    call.setResult(joined(axesOf(indices, 0, last), axesOf(call.shape(0), indices[last])));
}

void embeddingLookup(Call& call) {
    call.setResult(joined(call.shape(0, 1), axesOf(call.shape(1), 1)));
}

// The operands are the keys to look up, the table's keys and its rows. The second result says which keys were found.
void hashtableLookup(Call& call) {
    call.setResult(joined(call.shape(0, 1), axesOf(call.shape(2), 1)));
    call.setResultAt(1, call.shape(0));
}

void hashtableFind(Call& call) {
    call.setResult(call.shape(1));
}

void topK(Call& call) {
    TensorShape shape = call.shape(0);
    const std::int64_t wanted = call.integer(1);
    if (wanted > shape.at(shape.size() - 1)) cannotRun("it takes {} elements of {}", wanted, shape.back());
    shape.back() = wanted;
    call.setResultAt(0, shape);
    call.setResultAt(1, shape);
}

// Every result is padded to the most boxes that may be kept, except the last, which counts those that were.
void suppressBoxes(Call& call) {
    const std::size_t last = call.resultCount() - 1;
    call.setResultAt(last, {});
    for (std::size_t index = 0; index < last; ++index) call.setResultAt(index, {call.integer(2)});
}

[[noreturn]] void dependsOnData(Call& /*call*/) {
    throw NoShape(Obstacle::Data, "its size depends on the data");
}

// The second result gives each input element's place in the first.
void uniqueElements(Call& call) {
    call.setResultAt(1, call.shape(0));
    dependsOnData(call);
}

}  // namespace

std::span<const Rule> indexingRules() {
    // clang-format off
    static constexpr auto rules = std::to_array<Rule>({
        {"SLICE", slice}, {"STRIDED_SLICE", stridedSlice}, {"GATHER", gather, ShapePriority::Operator},
        {"GATHER_ND", gatherSlices, ShapePriority::Operator}, {"EMBEDDING_LOOKUP", embeddingLookup, ShapePriority::Operator},
        {"HASHTABLE_LOOKUP", hashtableLookup}, {"HASHTABLE_FIND", hashtableFind}, {"TOPK_V2", topK},
        {"NON_MAX_SUPPRESSION_V4", suppressBoxes}, {"NON_MAX_SUPPRESSION_V5", suppressBoxes},
        {"UNIQUE", uniqueElements}, {"WHERE", dependsOnData}, {"SKIP_GRAM", dependsOnData},
    });
    // clang-format on
    return rules;
}

}  // namespace stowage::tflite
