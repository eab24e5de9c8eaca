#include "core/io/onnx/stated_sizes.h"

#include "core/base/expression.h"
#include "core/io/reader.h"

namespace stowage::onnx {
namespace {

Dim declaredLength(const std::string& axis, const DimensionValues& dimensions) {
    const auto lookup = [&](std::string_view name) {
        const auto found = dimensions.find(name);
        return found == dimensions.end() ? std::nullopt : std::optional(found->second);
    };
    if (const auto named = lookup(axis)) return *named;
    if (axis.size() > 18 && axis.find_first_not_of("0123456789") == std::string::npos) return maxBytes;
    const auto length = evaluate(axis, lookup);
    return length && *length >= 0 ? Dim(*length) : Dim();
}

Type givenType(const GivenSize& given, Type otherwise) {
    if (given.dtype.empty()) return otherwise;
    const Type type = typeFromName(given.dtype);
    if (type == Type::Unknown) reject("ONNX has no type {}; write one such as float16 or int8", inQuotes(given.dtype));
    return type;
}

}  // namespace

Shape declaredShape(const std::vector<std::string>& axes, const DimensionValues& dimensions, bool varies) {
    const DimensionValues noDimensions;
    Shape shape;
    shape.reserve(axes.size());
    for (const std::string& axis : axes) shape.push_back(declaredLength(axis, varies ? noDimensions : dimensions));
    return shape;
}

void applyGiven(const GivenSize& given, Value& value) {
    if (given.shape)
        value = {.type = givenType(given, value.type), .shape = Shape(given.shape->begin(), given.shape->end())};
    value.sizeBound = given.bytes;
    if (!given.bytes || !value.shape || std::ranges::count(*value.shape, Dim()) != 1 || bitsOf(value.type) == 0) return;
    Dim& open = *std::ranges::find(*value.shape, Dim());
    open = 1;
    if (const Dim others = product(*value.shape); others != 0)
        open = Dim(*given.bytes) * 8 / (others * bitsOf(value.type));
    value.sizeBound.reset();
    if (bytesOf(value) != given.bytes) value.sizeBound = given.bytes;
}

}  // namespace stowage::onnx
