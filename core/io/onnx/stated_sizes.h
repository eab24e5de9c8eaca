#pragma once

#include "core/io/onnx/proto.h"
#include "core/model/sizing.h"

// What the file and the user state about a value, as opposed to what the shape rules work out.
namespace stowage::onnx {

// Evaluates the declared axes. If the value varies, only numbers count: exporters repeat the name of an input's
// dimension on axes such as the number of detections, which do not equal it.
Shape declaredShape(const std::vector<std::string>& axes, const DimensionValues& dimensions, bool varies);

// Replaces what is known of the value. A size in bytes settles the shape too, if only one length is unknown.
void applyGiven(const GivenSize& given, Value& value);

}  // namespace stowage::onnx
