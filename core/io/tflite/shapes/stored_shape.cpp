#include "core/io/tflite/shapes/stored_shape.h"

#include "core/model/shape.h"
#include "core/tflite/codes.h"

namespace stowage::tflite {
namespace {

bool isDynamic(const StoredTensor& stored) {
    return std::ranges::count(stored.signature, -1) > 0 || !hasValidLengths(stored.shape);
}

// A converter that does not state the rank writes an empty shape both for a scalar and for a shape that it does not
// know.
bool mayBeUnstated(const StoredTensor& stored) {
    return stored.shape.empty() && !stored.hasRank;
}

bool mayBePlaceholder(const StoredTensor& stored) {
    return isDynamic(stored) || (!stored.hasRank && elementCount(stored.shape) <= 1);
}

const TensorShape& patternOf(const StoredTensor& stored) {
    return stored.signature.empty() ? stored.shape : stored.signature;
}

Value remarked(Value value, Remark remark, std::string cause) {
    value.remark = remark;
    value.cause = std::move(cause);
    return value;
}

// Says whether the stored shape can stand in for one that could not be worked out.
bool canStandIn(const StoredTensor& stored, const Value& derived) {
    if (!hasValidLengths(stored.shape)) return false;
    switch (derived.obstacle) {
    case Obstacle::NoRule:
    case Obstacle::CannotRun: return !isDynamic(stored) || derived.provenance == Provenance::Stored;
    case Obstacle::RunTimeArgument: return !isDynamic(stored) && !mayBeUnstated(stored);
    case Obstacle::UnknownOperand: return !isDynamic(stored) && stored.hasRank;
    case Obstacle::Data: break;
    }
    return false;
}

Value withoutDerivedShape(const StoredTensor& stored, Value derived) {
    if (!canStandIn(stored, derived)) {
        derived.provenance = Provenance::Corrected;
        return derived;
    }
    const bool isDoubtful = derived.obstacle == Obstacle::RunTimeArgument ? !stored.hasRank : mayBeUnstated(stored);
    const bool hasElements = stored.type != resourceType && elementType(stored.type).bitsInArena > 0;
    if (!isDoubtful || !hasElements) return storedValue(stored);
    return remarked(storedValue(stored), Remark::Unchecked, std::move(derived.cause));
}

Value withSameCount(const StoredTensor& stored, Value derived) {
    if (derived.isFlattened || !mayBePlaceholder(stored)) derived.shape = stored.shape;
    derived.isFlattened = false;
    derived.provenance = Provenance::Stored;
    derived.remark = isDynamic(stored) ? Remark::Dynamic : Remark::None;
    return derived;
}

}  // namespace

Value storedValue(const StoredTensor& stored) {
    Value value{.elements = stored.elements, .type = stored.type};
    if (!hasValidLengths(stored.shape)) {
        value.provenance = Provenance::Corrected;
        value.cause = fmt::format("the file gives no fixed shape, only {}", describe(stored.shape));
        return value;
    }
    value.shape = stored.shape;
    if (isDynamic(stored) && !stored.isVariable && !stored.dataSize) value.remark = Remark::Dynamic;
    return value;
}

Value reconcile(const StoredTensor& stored, Value derived, ShapePriority priority) {
    if (derived.provenance == Provenance::Resized) return derived;
    if (!derived.shape) return withoutDerivedShape(stored, std::move(derived));
    const std::int64_t count = elementCount(*derived.shape);
    if (hasValidLengths(stored.shape) && elementCount(stored.shape) == count)
        return withSameCount(stored, std::move(derived));
    if (priority == ShapePriority::File && !mayBePlaceholder(stored))
        return remarked(storedValue(stored), Remark::Contradicted, "its operator gives " + describe(*derived.shape));

    if (const auto solved = solveOpenLength(patternOf(stored), count); solved && derived.isFlattened) {
        derived.shape = solved;
        derived.isFlattened = false;
    }
    derived.provenance = Provenance::Corrected;
    return remarked(std::move(derived), Remark::Replaced, "stored as " + describe(stored.shape));
}

Value withGivenSize(const StoredTensor& stored, Value value, const GivenSize& given) {
    if (given.shape && given.shape == value.shape && !value.isFlattened) return remarked(std::move(value), {}, {});
    if (given.shape) return {.shape = given.shape, .type = value.type, .provenance = Provenance::Resized};

    value.givenBytes = given.bytes;
    const int bits = elementType(value.type).bitsInArena;
    if (!given.bytes || bits == 0 || (value.shape && packedSize(*value.shape, bits) == given.bytes)) return value;
    // A size in bytes settles the shape too, if only one length is dynamic.
    if (const int width = bits / 8; width > 0 && *given.bytes % width == 0 && isDynamic(stored)) {
        if (const auto shape = solveOpenLength(patternOf(stored), *given.bytes / width))
            return {.shape = shape, .type = value.type, .provenance = Provenance::Resized};
    }
    return value.shape ? remarked(std::move(value), Remark::BytesOnly, {}) : value;
}

}  // namespace stowage::tflite
