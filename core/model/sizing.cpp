#include "core/model/sizing.h"

#include "core/base/expression.h"
#include "core/model/name_table.h"
#include "core/model/shape.h"

namespace stowage {
namespace {

Result<SizeInference::Sizes> sizesWith(const Document& document, const Options& options) {
    const auto names = TensorNames::filled(document.tensors);
    GivenSizes given;
    for (const auto& [name, size] : options.sizes) {
        if (const auto id = names.find(name)) given[document.tensors[*id].details->source] = size;
    }
    return dimensionValues(document, options).and_then([&](const DimensionValues& values) {
        return document.sizeInference->sizes(values, given);
    });
}

Status inferAgain(const Document& document, const Options& options, Resizing& resizing) {
    auto after = sizesWith(document, options);
    if (!after) return fail(after.error());
    resizing.warnings = std::move(after->warnings);
    if (sizedAlike(options, document.options)) return {};
    const auto before = sizesWith(document, document.options);
    for (const TensorId id : document.tensors.ids()) {
        const std::string& source = document.tensors[id].details->source;
        const auto size = after->bySource.find(source);
        if (size == after->bySource.end() || (before && before->bySource.at(source) == size->second)) continue;
        applySize(resizing.edit.replaced.emplace_back(id, document.tensors[id]).second, size->second);
    }
    return {};
}

Error unknownDimension(const Document& document, std::string_view name) {
    const std::string start = "there is no dimension " + inQuotes(name);
    if (!document.dimensions.empty()) return {start + ", only " + listedInQuotes(document.dimensions)};
    if (document.trace->devices.empty()) return {start + ": this file has no symbolic dimensions"};
    return {start + ": a recorded run needs a second one for that; see --at and --with"};
}

Status checkGivenNames(const Document& document, const Options& options) {
    if (options.sizes.empty()) return {};
    const auto names = TensorNames::filled(document.tensors);
    for (const auto& [name, size] : options.sizes) {
        if (!names.find(name) && !document.options.sizes.contains(name))
            return fail("there is no tensor {} to give a size", inQuotes(name));
    }
    return {};
}

void scaleBlocks(const Document& document, std::int64_t value, Edit& edit) {
    for (const TensorId id : document.tensors.ids()) {
        const Tensor& block = document.tensors[id];
        if (!block.details->sizesInRuns || document.options.sizes.contains(block.name)) continue;
        edit.replaced.emplace_back(id, block).second.size =
            sizeAt(*document.trace->pair, *block.details->sizesInRuns, value);
    }
}

// Without the model, a given size cannot spread to other tensors, and removing it leaves the size unknown.
Status setGivenSizes(const Document& document, const Options& options, Edit& edit) {
    if (options.sizes == document.options.sizes) return {};
    const auto names = TensorNames::filled(document.tensors);
    for (const auto& [name, given] : options.sizes) {
        const auto id = names.find(name);
        const bool isUnchanged = document.options.sizes.contains(name) && document.options.sizes.at(name) == given;
        if (!id || isUnchanged) continue;
        Tensor tensor = document.tensors[*id];
        const std::string dtype = given.dtype.empty() ? tensor.details->dtype : given.dtype;
        applySize(tensor, {.bytes = given.bytes, .shape = given.shape, .dtype = dtype});
        if (!sizeOf(tensor))
            return fail("tensor {} has no known type, so give one, as in float32{}, or give its size in bytes",
                        inQuotes(name), formatGivenSize(given));
        edit.replaced.emplace_back(*id, std::move(tensor));
    }
    for (const auto& [name, given] : document.options.sizes) {
        const auto id = names.find(name);
        if (!id || options.sizes.contains(name)) continue;
        Tensor& tensor = edit.replaced.emplace_back(*id, document.tensors[*id]).second;
        applySize(tensor, {.dtype = tensor.details->dtype, .unknownBecause = tensor.details->unknownBecause});
    }
    return {};
}

}  // namespace

Result<DimensionValues> dimensionValues(const Document& document, const Options& options) {
    DimensionValues values;
    for (const std::string& name : document.dimensions) {
        if (!options.dims.contains(name)) values[name] = 1;
    }
    for (const auto& [name, text] : options.dims) {
        if (std::ranges::count(document.dimensions, name) == 0) return fail(unknownDimension(document, name));
    }
    const auto lookup = [&](std::string_view name) {
        const auto value = values.find(name);
        return value == values.end() ? std::nullopt : std::optional(value->second);
    };
    // A dimension may be bound to an expression of others, so each pass evaluates those whose inputs are known.
    for (std::size_t settled = 0; values.size() < document.dimensions.size();) {
        std::optional<Error> obstacle;
        settled = values.size();
        for (const auto& [name, text] : options.dims) {
            auto value = evaluate(text, lookup);
            if (value && *value < 0) value = fail("it cannot be negative");
            if (value) values[name] = *value;
            if (!value) obstacle = value.error().within("dimension " + inQuotes(name));
        }
        if (values.size() == settled) return fail(obstacle.value_or(Error{"two dimensions have one name"}));
    }
    return values;
}

std::vector<std::string> unboundDimensions(const Document& document) {
    std::vector<std::string> unbound = document.dimensions;
    std::erase_if(unbound, [&](const std::string& name) { return document.options.dims.contains(name); });
    return unbound;
}

void applySize(Tensor& tensor, const SizeInference::Size& size) {
    TensorDetails details = *tensor.details;
    details.shape = size.shape;
    details.dtype = size.dtype;
    details.unknownBecause = size.unknownBecause;
    details.leftOut = size.unused ? std::optional(OmissionReason::Unused) : std::nullopt;
    tensor.size = size.bytes;
    tensor.details = std::move(details);
}

Result<Resizing> resizingFor(const Document& document, Options options) {
    const auto values = dimensionValues(document, options);
    if (!values) return fail(values.error());
    if (const Status named = checkGivenNames(document, options); !named) return fail(named.error());
    const auto& pair = document.trace->pair;
    const bool hasNewValues = values != dimensionValues(document, document.options);
    if (hasNewValues && !document.sizeInference && !(pair && values->contains(pair->dimension)))
        return fail(
            "the sizes in this file are for the dimensions that it was saved with; for others, open the model itself");

    Resizing resizing;
    if (hasNewValues && pair) scaleBlocks(document, values->at(pair->dimension), resizing.edit);
    const Status sized = document.sizeInference ? inferAgain(document, options, resizing)
                                                : setGivenSizes(document, options, resizing.edit);
    if (!sized) return fail(sized.error());
    const auto unbound = unboundDimensions({.options = options, .dimensions = document.dimensions});
    if (!unbound.empty())
        resizing.warnings.insert(resizing.warnings.begin(),
                                 fmt::format("unbound dimensions are taken as 1: {}", listedInQuotes(unbound)));
    resizing.edit.options = std::move(options);
    return resizing;
}

}  // namespace stowage
