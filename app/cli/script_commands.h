#pragma once

#include "app/arguments.h"

// The commands that run a script of requests.
namespace stowage {

Result<ExitCode> runAllocateCommand(const CliArguments& arguments);
Result<ExitCode> runBuddyCommand(const CliArguments& arguments);

}  // namespace stowage
