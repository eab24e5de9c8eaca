#pragma once

#include "core/model/sizing.h"
#include "ui/document/session.h"

// The edits that make sizes be inferred again. Each is one undo step, and empty text takes the value back.
namespace stowage::ui {

// The text is a number, or an expression of other dimensions.
Status bindDimension(Session& session, const std::string& name, std::string_view text);

// The text is a size or a shape.
Status giveSize(Session& session, TensorId id, std::string_view text);

// True if the tensor's size is unknown, or known only because it was given.
bool takesGivenSize(const Document& document, TensorId id);

// True if the tensor is an input of an open model, which can work out the other sizes from a new shape.
bool takesNewShape(const Document& document, TensorId id);

// Returns the given size as it would be typed, or empty text if none was given.
QString givenSizeOf(const Document& document, TensorId id);

}  // namespace stowage::ui
