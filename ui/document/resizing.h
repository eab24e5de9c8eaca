#pragma once

#include "core/model/sizing.h"
#include "ui/document/session.h"

// The edits that make sizes be inferred again. Each is one undo step, and empty text takes the value back.
namespace stowage::ui {

// To a number, or an expression of other dimensions.
Status bindDimension(Session& session, const std::string& name, std::string_view text);

// A size or a shape.
Status giveSize(Session& session, TensorId id, std::string_view text);

// Its size is unknown, or known only because it was given.
bool takesGivenSize(const Document& document, TensorId id);

// As it would be typed. Empty if none was given.
QString givenSizeOf(const Document& document, TensorId id);

}  // namespace stowage::ui
