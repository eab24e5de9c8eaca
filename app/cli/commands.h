#pragma once

#include "app/arguments.h"

namespace stowage {

// Results go to standard output; warnings and errors go to standard error.
ExitCode runCommand(const CliArguments& arguments);

}  // namespace stowage
