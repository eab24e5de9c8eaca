#include "ui/document/size_edits.h"

#include "core/base/typed_number.h"
#include "core/lower/option_change.h"
#include "ui/look/strings.h"

namespace stowage::ui {

Status bindDimension(Session& session, const std::string& name, std::string_view text) {
    Options options = session.committedDocument().options;
    text = trimmed(text);
    const auto number = parseWholeNumber(text);  // Expressions know nothing of "2,048".
    options.dims[name] = number ? std::to_string(*number) : std::string(text);
    if (text.empty()) options.dims.erase(name);
    return changeOptions(session.committedDocument(), std::move(options)).and_then([&](Resizing resizing) {
        return session.perform(plainMenuText(uiText("Change {}", name)), std::move(resizing.edit));
    });
}

Status giveSize(Session& session, TensorId id, std::string_view text) {
    const Document& document = session.committedDocument();
    const Tensor& tensor = document.tensors[id];
    Options options = document.options;
    const bool clears = trimmed(text).empty();
    if (clears) {
        options.sizes.erase(tensor.name);
    } else if (const auto size = parseGivenSize(text)) {
        options.sizes[tensor.name] = *size;
    } else {
        return fail(size.error());
    }
    return changeOptions(document, std::move(options)).and_then([&](Resizing resizing) {
        return session.perform(clears ? u"Clear Given Size"_s : u"Give Size"_s, std::move(resizing.edit));
    });
}

bool takesGivenSize(const Document& document, TensorId id) {
    return !sizeOf(document.tensors[id]) || document.options.sizes.contains(document.tensors[id].name);
}

bool takesNewShape(const Document& document, TensorId id) {
    return document.sizeInference && document.tensors[id].role == Role::Input;
}

QString givenSizeOf(const Document& document, TensorId id) {
    const auto given = document.options.sizes.find(document.tensors[id].name);
    return given == document.options.sizes.end() ? QString() : uiText(formatGivenSize(given->second));
}

}  // namespace stowage::ui
