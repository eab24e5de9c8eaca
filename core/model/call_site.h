#pragma once

#include "core/model/trace.h"

// Reading a call stack as its author would.
namespace stowage {

// In place of a file, for the frames that a profiler's own events stand for.
inline constexpr std::string_view operatorFile = "(operator)";
inline constexpr std::string_view annotationFile = "(annotation)";

// Each part is empty where the stack does not tell.
struct CallSite {
    std::string name;    // Short enough for a box.
    std::string source;  // The user's own line, "model.py:42 forward"; failing that, the best there is.
    std::string module;
    std::string opType;
};

CallSite callSiteOf(const Trace& trace, StackId stack);

// A line a frame, innermost first. Frames of C++ are left out unless `whole` is set or there are no others.
std::string formatStack(const Trace& trace, StackId stack, bool whole);

}  // namespace stowage
