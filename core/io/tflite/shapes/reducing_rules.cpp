// Operators that combine the elements along some axes, or within segments.
#include "core/io/tflite/shapes/rules.h"

#include <cmath>
#include <numeric>
#include <set>

namespace stowage::tflite {
namespace {

void reduceAxes(Call& call, bool keepsAxes) {
    const TensorShape& input = call.shape(0);
    std::set<std::size_t> reduced;
    if (!input.empty()) {
        for (const std::int64_t axis : call.integers(1)) reduced.insert(axisOf(axis, input.size()));
    }
    TensorShape shape;
    for (std::size_t axis = 0; axis < input.size(); ++axis) {
        if (!reduced.contains(axis)) {
            shape.push_back(input[axis]);
        } else if (keepsAxes) {
            shape.push_back(1);
        }
    }
    call.setResult(std::move(shape));
}

void reduction(Call& call) {
    reduceAxes(call, call.options<ReducerOptionsT>().keep_dims);
}

// Models find a number of elements as the product of a part of a shape.
template <auto operation, int start>
void trackedReduction(Call& call) {
    reduction(call);
    if (call.count(0) > maxTrackedElements) return;
    const Elements elements = call.elements(0);
    call.setResult(*call.result(0).shape,
                   {std::accumulate(elements.begin(), elements.end(), double{start}, operation)});
}

void positionOfExtreme(Call& call) {
    reduceAxes(call, false);
}

// The segment numbers are sorted, so the last one tells how many segments there are.
void sortedSegments(Call& call) {
    const auto segments = call.integers(1);
    call.setResult(joined({segments.empty() ? 0 : segments.back() + 1}, axesOf(call.shape(0), 1)));
}

void unsortedSegments(Call& call) {
    call.setResult(joined({call.integer(2)}, axesOf(call.shape(0), call.shape(1).size())));
}

// The converter merges the axes of a shape with this operator when it writes out an einsum.
void segmentProducts(Call& call) {
    unsortedSegments(call);
    const TensorShape shape = *call.result(0).shape;
    const Elements factors = call.elements(0);
    const Elements segments = call.elements(1);
    if (shape.size() != 1 || shape[0] > maxTrackedElements || factors.empty() || factors.size() != segments.size())
        return;
    Elements products(shape[0], 1);
    for (std::size_t index = 0; index < factors.size(); ++index) {
        if (std::isnan(segments[index])) return;
        if (segments[index] >= 0) products.at(integerOf(segments[index])) *= factors[index];
    }
    call.setResult(shape, std::move(products));
}

// The operands are the rows to look up, their coordinates, the shape that those lie in, their weights and the table.
// The last axis of that shape is summed over.
void sparseEmbedding(Call& call) {
    const TensorShape dense = call.integers(2);
    call.setResult(joined(axesOf(dense, 0, axisOf(-1, dense.size())), axesOf(call.shape(4), 1)));
}

// A real signal's spectrum is symmetric, so only half of the last axis is kept.
void realFourierTransform(Call& call) {
    const TensorShape& input = call.shape(0);
    const auto lengths = call.integers(1);
    call.setResult(joined(axesOf(input, 0, axisOf(-2, input.size())), {lengths.at(0), lengths.at(1) / 2 + 1}));
}

}  // namespace

std::span<const Rule> reducingRules() {
    // clang-format off
    static constexpr auto rules = std::to_array<Rule>({
        {"MEAN", reduction}, {"REDUCE_ALL", reduction}, {"REDUCE_ANY", reduction}, {"REDUCE_MAX", reduction},
        {"REDUCE_MIN", reduction}, {"SUM", trackedReduction<std::plus{}, 0>},
        {"REDUCE_PROD", trackedReduction<std::multiplies{}, 1>}, {"ARG_MAX", positionOfExtreme},
        {"ARG_MIN", positionOfExtreme}, {"SEGMENT_SUM", sortedSegments}, {"UNSORTED_SEGMENT_MAX", unsortedSegments},
        {"UNSORTED_SEGMENT_MIN", unsortedSegments}, {"UNSORTED_SEGMENT_PROD", segmentProducts},
        {"UNSORTED_SEGMENT_SUM", unsortedSegments}, {"EMBEDDING_LOOKUP_SPARSE", sparseEmbedding},
        {"RFFT2D", realFourierTransform},
    });
    // clang-format on
    return rules;
}

}  // namespace stowage::tflite
