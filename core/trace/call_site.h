#pragma once

#include "core/model/trace.h"

#include <set>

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

// The trace must have all its frames, and outlive this.
class CallSites {
public:
    explicit CallSites(const Trace& trace);

    CallSite of(StackId stack) const;

private:
    // With its folder, if another file has its name.
    std::string_view fileOf(const Frame& frame) const;

    const Trace& m_trace;
    std::set<std::string_view> m_commonNames;
};

// A line a frame, innermost first. Frames of C++ are left out unless `whole` is set or there are no others.
std::string formatStack(const Trace& trace, StackId stack, bool whole);

}  // namespace stowage
