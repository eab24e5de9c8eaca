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

// Returns the modules with which a graph opens. One with a third of the ops is unfolded, if all can still be read side
// by side.
Modules foldByModule(const Problem& problem);

std::size_t moduleAt(const Modules& modules, Step step);

// Replaces a module by its parts, and returns how many there are.
std::size_t unfold(const Problem& problem, Modules& modules, std::size_t index);

// Makes a document with one op for each module. A tensor between modules keeps its id, and stands for all that take
// the same way. The other tensors become constants, which are not drawn.
Document foldedDocument(const Problem& problem, const Modules& modules);

}  // namespace stowage::ui
