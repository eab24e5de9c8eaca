#pragma once

#include "core/io/tflite/shapes/value.h"
#include "core/model/options.h"

namespace stowage::tflite {

using GivenTensors = std::map<TensorId, GivenSize>;

struct Shapes {
    // A tensor of a subgraph that is called with several shapes has the largest of its values.
    IdVector<TensorId, Value> values;
    std::string firstFailure;  // Names the first operator that cannot run on the given shapes, if any.
};

// Carries shapes through every subgraph, from the stored inputs and the given tensors. Given lengths must be valid.
Shapes inferShapes(const Program& program, const GivenTensors& given);

}  // namespace stowage::tflite
