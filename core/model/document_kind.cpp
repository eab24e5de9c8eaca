#include "core/model/document_kind.h"

namespace stowage {

DocumentKind Capabilities::kind() const {
    if (hasTrace) return DocumentKind::Trace;
    return hasDataFlow ? DocumentKind::Graph : DocumentKind::List;
}

Capabilities capabilitiesOf(const Document& document) {
    const auto hasOperands = [](const Op& op) { return !op.inputs.empty() || !op.outputs.empty(); };
    return {.hasOps = !document.ops.empty(),
            .hasDataFlow = document.ops.any(hasOperands),
            .hasTrace = !document.trace->devices.empty(),
            .canResize = document.sizeInference != nullptr,
            .takesTarget = !document.tfliteModels.empty() || !document.savedNeeds->target.empty()};
}

const KindWording& wordingFor(DocumentKind kind) {
    static constexpr KindWording planned{.item = "tensor", .created = "written", .requirement = "the graph needs"};
    static constexpr KindWording recorded{.item = "block", .created = "allocated", .requirement = "the run used"};
    return kind == DocumentKind::Trace ? recorded : planned;
}

}  // namespace stowage
