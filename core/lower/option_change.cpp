#include "core/lower/option_change.h"

#include "core/model/document_kind.h"
#include "core/model/validate.h"
#include "core/tflite/micro/needs.h"
#include "core/tflite/micro/scratch.h"

namespace stowage {
namespace {

Status addScratchTo(Edit& edit, const Document& document) {
    Document changed = document;
    applyEdit(changed, edit);
    if (Status valid = validateOptions(changed); !valid) return valid;
    if (changed.options.target && changed.tfliteModels.empty()) {
        if (!capabilitiesOf(changed).hasDataFlow || !sizedAlike(changed.options, document.options))
            return fail("this file no longer says how its kernels' needs come about; open the model itself");
    }
    Edit scratch = micro::scratchEditFor(changed, changed.options.target ? micro::needsOf(changed) : RuntimeNeeds());
    edit.inserted = std::move(scratch.inserted);
    edit.replacedOps = std::move(scratch.replacedOps);
    edit.removed = std::move(scratch.removed);
    return {};
}

}  // namespace

Result<Resizing> changeOptions(const Document& document, Options options) {
    const bool changesScratch =
        options.target != document.options.target || (options.target && !sizedAlike(options, document.options));
    auto resizing = resizingFor(document, std::move(options));
    if (!resizing || !changesScratch) return resizing;
    return addScratchTo(resizing->edit, document).map([&] { return std::move(*resizing); });
}

Options withTarget(Options options, std::optional<std::string> target) {
    if (target && !options.target) {
        options.alignment = microAlignment;
        options.reuse = ReuseLevel::None;
        if (options.io == IoMode::Outside) options.io.reset();
        options.planner.reset();
    }
    options.target = std::move(target);
    return options;
}

}  // namespace stowage
