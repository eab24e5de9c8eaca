#pragma once

#include "core/lower/grouping.h"

// What grew, shrank, came or went between two problems, which may be of different files.
namespace stowage {

struct Change {
    std::string name;
    std::string formerName;       // If it was matched to something of another name.
    std::optional<Bytes> before;  // Nothing where it is absent.
    std::optional<Bytes> after;

    Bytes growth() const { return after.value_or(0) - before.value_or(0); }
    bool operator==(const Change&) const = default;
};

// Its name, and the former one if that was another.
std::string labelOf(const Change& change);

// Both lists hold only what differs, the largest change first.

// The sizes of tensors, matched by name or, failing that, by a source line that only those two have.
std::vector<Change> sizeChanges(const Problem& before, const Problem& after);

// The rounded bytes that are live at each problem's own peak, so they add up to the change in the peak. An edit shifts
// the lines below it, so where a function allocates on as many lines as before, those may be matched in order.
std::vector<Change> peakChanges(const Problem& before, const Problem& after, GroupBy by);

bool areTraces(const Problem& before, const Problem& after);

struct ChangeLists {
    std::optional<std::vector<Change>> sizes;
    std::vector<Change> atPeak;
};

// Sizes are left out where the changes are grouped. Those of two traces always are, since their blocks have no names.
ChangeLists changeListsOf(const Problem& before, const Problem& after, std::optional<GroupBy> by = {});

}  // namespace stowage
