#include "core/model/document_kind.h"

namespace stowage {
namespace {

bool hasOtherSizes(const Document& document) {
    const auto& pair = document.trace->pair;
    if (!pair) return false;
    const auto bound = document.options.dims.find(pair->dimension);
    return (bound == document.options.dims.end() ? "1" : bound->second) != std::to_string(pair->values[0]);
}

}  // namespace

DocumentKind Capabilities::kind() const {
    if (hasTrace) return DocumentKind::Trace;
    return hasDataFlow ? DocumentKind::Graph : DocumentKind::List;
}

Capabilities capabilitiesOf(const Document& document) {
    const auto hasOperands = [](const Op& op) { return !op.inputs.empty() || !op.outputs.empty(); };
    return {
        .hasOps = !document.ops.empty(),
        .hasDataFlow = document.ops.any(hasOperands),
        .hasTrace = !document.trace->devices.empty(),
        .hasCallTree = !document.trace->devices.empty() || !document.trace->stacks.empty() || document.options.module,
        .isCompilerDump = document.options.module.has_value(),
        .canResize = document.sizeInference || document.trace->pair,
        .takesTarget = !document.tfliteModels.empty() || !document.savedNeeds->target.empty(),
        .hasPhases = !document.trace->phases.empty(),
        .isPrediction = !document.options.checkpoint.empty() || hasOtherSizes(document)};
}

const KindWording& wordingFor(DocumentKind kind) {
    static constexpr KindWording planned{.item = "tensor", .created = "written", .requirement = "the graph needs"};
    static constexpr KindWording recorded{.item = "block", .created = "allocated", .requirement = "the run used"};
    return kind == DocumentKind::Trace ? recorded : planned;
}

}  // namespace stowage
