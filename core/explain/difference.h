#pragma once

#include "core/verify/solution.h"

namespace stowage {

// How one plan differs from another. Tensors are matched by name, so the two may be of different documents.
struct Difference {
    enum class Change : std::uint8_t { None, Moved, Edited, Unmatched };

    struct Side {
        IdVector<ItemId, std::optional<ItemId>> counterparts;
        IdVector<ItemId, Change> changes;  // An item counts as Edited if its size or lifetime differs, moved or not.
    };

    Side before;
    Side after;
    Bytes growth = 0;
};

Difference differenceOf(const Solution& before, const Solution& after);

// "3 moved, 1 edited and 2 added", or "none moved".
std::string describeChanges(const Difference& difference);

}  // namespace stowage
