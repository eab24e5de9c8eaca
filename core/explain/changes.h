#pragma once

#include "core/lower/grouping.h"

// What grew, shrank, came or went between two problems, which may be of different files.
namespace stowage {

struct Change {
    std::string name;
    std::string formerName;       // This is set if the entry was matched to one with another name.
    std::optional<Bytes> before;  // This is empty if the entry is new, as `after` is if the entry is gone.
    std::optional<Bytes> after;

    Bytes growth() const { return after.value_or(0) - before.value_or(0); }
    bool operator==(const Change&) const = default;
};

// Returns the name, followed by the former name if there is one.
std::string labelOf(const Change& change);

// sizeChanges and peakChanges list only what differs, with the largest change first.

// Compares the sizes of tensors. They are matched by name, or else by a source line that only those two have.
std::vector<Change> sizeChanges(const Problem& before, const Problem& after);

// Compares the bytes that are live at each problem's own peak, so the changes add up to the change in the peak. Editing
// code shifts its lines, so if a function allocates on as many lines as before, they may be matched in order.
std::vector<Change> peakChanges(const Problem& before, const Problem& after, GroupBy by);

bool areTraces(const Problem& before, const Problem& after);

struct ChangeLists {
    std::optional<std::vector<Change>> sizes;
    std::vector<Change> atPeak;
    std::vector<Change> categories;  // These are also changes at the peak. Only two runs with phases have them.
};

// There is no list of sizes if the changes are grouped. Two traces are always grouped, since blocks have no names.
ChangeLists changeListsOf(const Problem& before, const Problem& after, std::optional<GroupBy> by = {});

}  // namespace stowage
