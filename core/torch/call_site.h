#pragma once

#include "core/torch/frames.h"

#include <set>

// Finds the parts of a call stack that mean something to the author of the model.
namespace stowage {

// A field is empty if the stack does not reveal it.
struct CallSite {
    std::string name;    // The name is short enough to label a box.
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
    // Includes the folder if another file has the same name.
    std::string_view fileOf(const Frame& frame) const;

    const Trace& m_trace;
    std::set<std::string_view> m_ambiguousNames;
};

// Writes one line per frame, innermost first. C++ frames are left out unless `whole` is set or there are no others.
std::string formatStack(const Trace& trace, StackId stack, bool whole);

}  // namespace stowage
