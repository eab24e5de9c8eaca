#pragma once

#include "core/model/document.h"

namespace stowage {

// Whether an op's result lies in the bytes of one of its inputs, and if not, why not.
struct ReuseNote {
    // The obstacles are listed in the order of their checks. For an op with several inputs, the note is about the input
    // that passed the most checks.
    enum class Kind : std::uint8_t {
        Unmarked,
        Level,
        Fused,
        ResultTaken,
        ResultUses,
        Size,
        Outside,
        Pool,
        Edited,
        Pinned,
        Part,
        InputUses,
        Protected,
        Carried,
        Rewritten,
        StillNeeded,
        Concurrent,
        Given,
        View,
        InPlace,
    };

    Kind kind = Kind::Unmarked;
    std::optional<TensorId> input;

    bool shares() const { return kind >= Kind::View; }
    bool operator==(const ReuseNote&) const = default;
};

using ReuseNotes = IdVector<TensorId, ReuseNote>;

// Keeps whichever note passed more checks.
inline void noteFurthest(ReuseNote& kept, const ReuseNote& note) {
    if (note.kind > kept.kind) kept = note;
}

// Returns a clause that gives the obstacle, such as "'x' is in another pool".
std::string describeObstacle(const TensorGraph& graph, ReuseLevel level, const ReuseNote& note);

// The error for an op that must run in place and cannot.
Failure failInPlace(const TensorGraph& graph, ReuseLevel level, const Op& op, const ReuseNote& note);

}  // namespace stowage
