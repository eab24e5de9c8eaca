#pragma once

#include "core/model/document.h"

namespace stowage {

// Checks the rules that concern one tensor alone. The message names the field but not the tensor.
Status validateTensor(const Document& document, const Tensor& tensor);

Status validateOptions(const Document& document);

// Checks that names are unique among tensors and workspaces, and among ops.
Status validateNames(const Document& document);

// Puts the name of the tensor in front of an error.
Failure failAt(const Tensor& tensor, const Error& error);

}  // namespace stowage
