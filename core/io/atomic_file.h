#pragma once

#include "core/base/result.h"

#include <functional>
#include <iosfwd>

namespace stowage {

// Replaces a file whole or not at all: the content goes to a temporary file beside it, which is synced and renamed.
// Links are followed and permissions kept. A device or a pipe is simply written to. An error names the file.
Status writeFileAtomically(const std::string& path, const std::function<void(std::ostream&)>& write);

// Returns false unless both paths exist and lead to the same file.
bool isSameFile(const std::string& a, const std::string& b);

// Fails if writing the output would overwrite the input.
Status checkNotInput(const std::string& input, const std::string& output);

}  // namespace stowage
