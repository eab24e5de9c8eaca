#pragma once

#include "core/io/executorch/program.h"

// A program has offsets but no lifetimes, and no instruction for a static view. Both are worked out here.
namespace stowage::executorch {

inline constexpr Bytes usualAlignment = 16;

enum class SharedId : std::uint32_t {};

// The bytes of one tensor and of its views.
struct SharedBytes {
    StoredId owner{};
    Lifetime life;
    bool isState = false;           // The value lasts from one call of the method to the next.
    bool outlastsUses = false;      // The bytes are state, or must last through a loop.
    std::optional<Step> writtenAt;  // The instruction that first writes the bytes, unless they are state or an input.
};

struct MethodBlocks {
    IdVector<SharedId, SharedBytes> blocks;
    // This is empty for a tensor that is in no arena, or that no instruction names.
    IdVector<StoredId, std::optional<SharedId>> blockOf;
};

// Follows the rule in docs/executorch.md. O(n log n) in the arguments, plus the loops times the blocks.
MethodBlocks findBlocks(const Method& method);

std::vector<StoredId> stateOf(const Method& method);

// Returns the alignment that the method was exported with, as far as its offsets show it.
Bytes alignmentOf(const Method& method);

// Returns, for each arena, the bytes that lie above all its blocks. XNNPACK's kernels read into them.
std::vector<Bytes> paddingsOf(const Method& method, const MethodBlocks& found);

// The blocks that other methods may expect at their present offsets, since an application can give them one arena.
struct SharedState {
    std::vector<StoredId> owners;
    std::vector<std::string> methods;
};

SharedState sharedStateOf(const Program& program, const Method& method, const MethodBlocks& found);

}  // namespace stowage::executorch
