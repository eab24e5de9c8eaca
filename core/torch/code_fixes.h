#pragma once

#include "core/model/edit.h"

namespace stowage {

// A change to a PyTorch program, and what it would do to the blocks of its trace.
struct CodeFix {
    std::string title;
    std::string detail;
    std::string code;             // What to write in the program.
    std::string estimateBecause;  // It is empty if the edit is exactly what the change does.
    Edit edit;
    bool isForInference = false;
};

// Returns the fixes whose cause the run shows. They need not lower its peak. Checkpointing is not among them.
std::vector<CodeFix> codeFixesFor(const Document& document);

}  // namespace stowage
