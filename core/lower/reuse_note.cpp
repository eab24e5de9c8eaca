#include "core/lower/reuse_note.h"

namespace stowage {

std::string describeObstacle(const TensorGraph& graph, ReuseLevel level, const ReuseNote& note) {
    using Kind = ReuseNote::Kind;
    const std::string input = note.input ? inQuotes(graph.tensors[*note.input].name) : "its input";
    switch (note.kind) {
    case Kind::Unmarked: return "its op cannot run in place";
    case Kind::Level: return fmt::format("the reuse level is '{}'", reuseLevelWords[level]);
    case Kind::Fused: return "a fused kernel's inputs and outputs never share bytes";
    case Kind::ResultTaken: return "its bytes are in use before its op runs";
    case Kind::ResultUses: return "XNNPACK computes in place only a first, inner result that is read exactly once";
    case Kind::Size: return "no input has its size and shape";
    case Kind::Outside: return fmt::format("it or {} is outside the arena", input);
    case Kind::Pool: return input + " is in another pool";
    case Kind::Edited: return fmt::format("it or {} is a what-if", input);
    case Kind::Pinned: return "a pin, an alignment or a recorded offset keeps it apart from " + input;
    case Kind::Part: return input + " is only a part of another tensor";
    case Kind::InputUses:
        return fmt::format("XNNPACK overwrites only an inner tensor that is read once, unlike {}", input);
    case Kind::Protected: return fmt::format("the caller needs {} intact", input);
    case Kind::Carried: return fmt::format("a loop or a branch needs it or {} where it is", input);
    case Kind::Rewritten: return fmt::format("it or {} is written again", input);
    case Kind::StillNeeded: return fmt::format("the bytes of {} are still needed afterwards", input);
    case Kind::Concurrent: return fmt::format("in some schedule another op still needs {}", input);
    case Kind::Given: return fmt::format("another result of the op took {}", input);
    case Kind::View:
    case Kind::InPlace: break;
    }
    return {};
}

Failure failInPlace(const TensorGraph& graph, ReuseLevel level, const Op& op, const ReuseNote& note) {
    if (op.outputs.empty()) return fail("op {} must run in place, but has no result", inQuotes(op.name));
    return fail("op {} must run in place, but its result {} cannot: {}", inQuotes(op.name),
                inQuotes(graph.tensors[op.outputs.front()].name), describeObstacle(graph, level, note));
}

}  // namespace stowage
