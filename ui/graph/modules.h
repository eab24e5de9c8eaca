#pragma once

#include "core/lower/problem.h"

namespace stowage::ui {

// A run of consecutive ops that the Graph tab draws as one box.
struct Module {
    Lifetime steps;
    std::string name;

    bool isFolded() const { return steps.length() > 1; }
};

// The modules cover the steps, in order.
using Modules = std::vector<Module>;

// Splits the steps at the first level at which their modules' paths differ. If that gives more parts than can be read
// side by side, neighbours are joined. O(total length of the paths).
Modules splitByModule(const Problem& problem, Lifetime steps);

std::size_t moduleAt(const Modules& modules, Step step);

// Replaces a module by its parts, and returns how many there are.
std::size_t unfold(const Problem& problem, Modules& modules, std::size_t index);

// Makes a document with one op for each module. A tensor between modules keeps its id, and stands for all that take
// the same way. The other tensors become constants, which are not drawn.
Document foldedDocument(const Problem& problem, const Modules& modules);

}  // namespace stowage::ui
