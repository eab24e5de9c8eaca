#include "core/model/validate.h"

#include "core/model/name_table.h"

namespace stowage {
namespace {

Status validateAlignment(Bytes alignment) {
    if (alignment < 1) return fail("the alignment is {}, but must be at least 1", alignment);
    if (alignment >= maxBytes) return fail("the alignment must be below the limit of 2^62");
    return {};
}

Status validateLifetime(const Document& document, const Tensor& tensor) {
    const auto& [first, last] = std::tie(tensor.first, tensor.last);
    if (first && *first < 0) return fail("the first step is {}, but steps start at 0", *first);
    if (last && *last < untilTheEnd) return fail("the last step is {}; only -1, the end, may be negative", *last);
    if (first > maxStep || last > maxStep) return fail("a step is beyond the limit of 2^62");
    if (first && last && *last != untilTheEnd && *last < *first)
        return fail("the last step, {}, comes before the first, {}", *last, *first);
    const bool needsSteps =
        document.ops.empty() && tensor.role != Role::Constant && tensor.role != Role::State && !tensor.details->leftOut;
    if (needsSteps && !(first && last))
        return fail("'{}' is missing, and there are no ops to derive it from", first ? "last" : "first");
    return {};
}

Status validatePin(const Document& document, const Tensor& tensor) {
    if (!tensor.pin) return {};
    if (tensor.details->isKernelScratch) return fail("kernel scratch cannot be pinned, since the runtime places it");
    if (*tensor.pin < 0 || *tensor.pin >= maxBytes) return fail("the pinned offset must be from 0 to below 2^62");
    // A view may start anywhere inside its base; it is the base that the document's alignment binds.
    const Bytes general = tensor.details->viewOf ? 1 : document.options.alignmentInForce();
    for (const Bytes alignment : {general, tensor.alignment}) {
        if (*tensor.pin % alignment != 0)
            return fail("the pinned offset {} is not a multiple of the alignment, {}", *tensor.pin, alignment);
    }
    return {};
}

Status validatePoolName(const Document& document, std::string_view name, std::string_view option) {
    if (findPool(document, name)) return {};
    return fail("{}: there is no pool {}, only {}", option, inQuotes(name), listedInQuotes(document.pools));
}

// A plan for a target must be one that TFLite Micro can follow.
Status validateTarget(const Document& document) {
    const Options& options = document.options;
    if (!options.target) return {};
    if (document.tfliteModels.empty() && document.savedNeeds->target.empty())
        return fail("a target needs a TFLite model; open the model itself");
    if (document.tfliteModels.empty() && document.savedNeeds->target != options.target)
        return fail("this file was saved for {}; for another target, open the model itself",
                    printable(document.savedNeeds->target));
    if (options.alignmentInForce() != microAlignment)
        return fail("with a target the alignment must be {}, as in TFLite Micro", microAlignment);
    if (options.reuseInForce() != ReuseLevel::None)
        return fail("with a target the reuse level must be none, since TFLite Micro's kernels share no bytes");
    if (options.ioInForce() == IoMode::Outside)
        return fail("with a target, inputs and outputs cannot be outside, since TFLite Micro keeps them in the arena");
    if (options.steps || document.pools.size() > 1)
        return fail("with a target, all steps are planned, and in one pool");
    return {};
}

}  // namespace

Status validateTensor(const Document& document, const Tensor& tensor) {
    if (tensor.name.empty()) return fail("the name is empty");
    if (const auto& shape = tensor.details->shape; shape && std::ranges::any_of(*shape, [](auto n) { return n < 0; }))
        return fail("the shape has a negative dimension");
    const Bytes size = sizeOf(tensor).value_or(0);
    if (size < 0) return fail("the size is negative");
    if (size >= maxBytes) return fail("the size must be below the limit of 2^62 bytes");
    if (tensor.recordedOffset && (*tensor.recordedOffset < 0 || *tensor.recordedOffset >= maxBytes))
        return fail("the recorded offset must be from 0 to below 2^62");
    if (auto valid = validateAlignment(tensor.alignment); !valid) return valid;
    if (auto valid = validateLifetime(document, tensor); !valid) return valid;
    return validatePin(document, tensor);
}

Status validateOptions(const Document& document) {
    const Options& options = document.options;
    if (auto valid = validateAlignment(options.alignmentInForce()); !valid) return valid;
    if (auto valid = validateTarget(document); !valid) return valid;
    for (const auto& [option, sizes] : {std::pair{"capacity", &options.capacity}, {"reserve", &options.reserve}}) {
        Bytes total = 0;
        for (const auto& [pool, size] : *sizes) {
            if (size >= maxBytes - total) return fail("the {} must be below the limit of 2^62 bytes", option);
            total += size;
            if (pool == allPools) continue;
            if (auto valid = validatePoolName(document, pool, option); !valid) return valid;
        }
    }
    return options.pool ? validatePoolName(document, *options.pool, "pool") : Status{};
}

Status validateNames(const Document& document) {
    NameTable tensors(document.tensors);
    for (const TensorId id : document.tensors.ids()) {
        if (!tensors.add(id)) return fail("two tensors are named {}", inQuotes(document.tensors[id].name));
    }
    NameTable ops(document.ops);
    for (const OpId id : document.ops.ids()) {
        const Op& op = document.ops[id];
        if (!ops.add(id)) return fail("two ops are named {}", inQuotes(op.name));
        if (op.workspace > 0 && tensors.find(workspaceName(op)))
            return fail("tensor {} has the name of an op's workspace; rename it", inQuotes(workspaceName(op)));
    }
    return {};
}

Failure failAt(const Tensor& tensor, const Error& error) {
    return fail(error.within("tensor " + inQuotes(tensor.name)));
}

}  // namespace stowage
