#pragma once

#include "app/arguments.h"

namespace stowage {

// Runs a buddy script, and prints the state after each request.
Result<ExitCode> runBuddyCommand(const CliArguments& arguments);

}  // namespace stowage
