#pragma once

#include "core/io/executorch/program.h"

namespace stowage::executorch {

struct NewLayout {
    std::vector<Bytes> arenaSizes;
    IdVector<StoredId, Bytes> offsets;  // The entries of tensors without a place mean nothing.
};

// A changed program is `head`, followed by the original file from `restStart` on.
struct PatchedProgram {
    std::string head;
    std::size_t restStart = 0;
};

// Changes the offsets and the arena sizes of one method. Nothing inside the FlatBuffer moves.
PatchedProgram withLayout(std::string_view bytes, const Program& program, const Method& method,
                          const NewLayout& layout);

}  // namespace stowage::executorch
