#pragma once

#include "core/model/document.h"

// What sort of thing a document is, and what can therefore be done with it. Both follow from its content, here and
// nowhere else, so that they stay right through every edit.
namespace stowage {

enum class DocumentKind : std::uint8_t {
    List,   // Tensors with given lifetimes, such as a CSV table or a reopened plan.
    Graph,  // Ops that read and write tensors, from which the lifetimes follow.
    Trace,  // The allocations of a recorded run.
};

struct Capabilities {
    bool hasOps = false;          // Each step is an op, so steps have names.
    bool hasDataFlow = false;     // The ops say what they read and write, so they can share bytes and be reordered.
    bool hasTrace = false;        // There are devices, call stacks and the real allocator's state.
    bool hasCallTree = false;     // Call stacks or named scopes say which part of a program each block is for.
    bool isCompilerDump = false;  // Names change with every compilation, so blocks are better known by their sources.
    bool canResize = false;       // Sizes can be inferred again for other dimensions.
    bool takesTarget = false;     // What a microcontroller needs is known, for one target at least.
    bool hasPhases = false;       // The trace shows forward or backward passes, so its blocks have categories.
    bool isPrediction = false;    // The options describe another run than the recorded one, which has no addresses.

    DocumentKind kind() const;
    bool operator==(const Capabilities&) const = default;
};

// O(ops) at worst. Code that has a Problem reads Problem::capabilities instead.
Capabilities capabilitiesOf(const Document& document);

// The words that suit one kind of document.
struct KindWording {
    std::string_view item;         // "tensor"
    std::string_view created;      // "written"
    std::string_view requirement;  // "the graph needs", as in "smaller than the graph needs"
};

const KindWording& wordingFor(DocumentKind kind);

}  // namespace stowage
