#pragma once

#include "app/arguments.h"
#include "core/explain/advice.h"

#include <iosfwd>

namespace stowage {

void writeExplanationReport(const Solution& solution, const Advice& advice, const CliArguments& arguments,
                            std::ostream& out);
void writeExplanationJson(const Solution& solution, const Advice& advice, const CliArguments& arguments,
                          std::ostream& out);

}  // namespace stowage
