#pragma once

#include "core/plan/option_table.h"

// Options as people type them: on the command line, in the library and in the toolbar.
namespace stowage {

// Sets an option, or adds an entry to one that holds several. A flag ignores the text.
Status parseOption(const OptionSpec& spec, std::string_view text, Options& options);

// The command-line words that give these options.
std::vector<std::string> argumentsFor(const Options& options);

// The value in force, as a text field shows it.
std::string fieldTextOf(const OptionSpec& spec, const Options& options);
// Replaces the whole value. Empty text clears an option that has no default.
Status parseFieldText(const OptionSpec& spec, std::string_view text, Options& options);

}  // namespace stowage
