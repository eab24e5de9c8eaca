#pragma once

#include "core/model/edit.h"

// Sizes that follow from symbolic dimensions, and from sizes that the user supplies.
namespace stowage {

using DimensionValues = std::map<std::string, std::int64_t, std::less<>>;

// The imported model behind a document, which can work out every tensor's size again. It is never saved.
class SizeInference {
public:
    struct Size {
        std::optional<Bytes> bytes;
        std::optional<TensorShape> shape;
        std::string dtype;
        std::string unknownBecause;
        bool unused = false;  // The tensor is in a branch that cannot be taken.

        bool operator==(const Size&) const = default;
    };

    struct Sizes {
        std::map<std::string, Size, std::less<>> bySource;
        std::vector<std::string> warnings;
    };

    virtual ~SizeInference() = default;

    // `dimensions` must have a value for every dimension. The keys of `given` are TensorDetails::source.
    virtual Result<Sizes> sizes(const DimensionValues& dimensions, const GivenSizes& given) const = 0;
};

// Evaluates each of Document::dimensions as the options bind it, or as 1. Binding any other name is an error.
Result<DimensionValues> dimensionValues(const Document& document, const Options& options);

// Returns the dimensions that are 1 only because nobody bound them.
std::vector<std::string> unboundDimensions(const Document& document);

inline bool sizedAlike(const Options& one, const Options& other) {
    return one.dims == other.dims && one.sizes == other.sizes;
}

void applySize(Tensor& tensor, const SizeInference::Size& size);

struct Resizing {
    Edit edit;
    std::vector<std::string> warnings;  // These are all the warnings for the new sizes, not only the new ones.
};

// The edit that sets these options and gives the tensors the sizes that follow from their `dims` and `sizes`. A tensor
// whose size does not depend on what changed keeps the user's edits. Takes a few milliseconds for a thousand ops.
Result<Resizing> resizingFor(const Document& document, Options options);

}  // namespace stowage
