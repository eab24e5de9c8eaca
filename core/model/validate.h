#pragma once

#include "core/model/document.h"

namespace stowage {

// The rules that concern one tensor alone. The message names the field but not the tensor.
Status validateTensor(const Document& document, const Tensor& tensor);

Status validateOptions(const Document& document);

// Names are unique among tensors and workspaces, and among ops.
Status validateNames(const Document& document);

// The error, with the name of the tensor that it concerns.
Failure failAt(const Tensor& tensor, const Error& error);

}  // namespace stowage
