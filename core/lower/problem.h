#pragma once

#include "core/lower/fusion.h"
#include "core/lower/reuse_note.h"
#include "core/model/document_kind.h"
#include "core/model/profile.h"
#include "core/model/usage.h"

namespace stowage {

enum class ItemId : std::uint32_t {};
enum class BlockId : std::uint32_t {};

// The tensor or workspace that an item stands for. Unlike an ItemId, it keeps its meaning when options change.
class Origin {
public:
    Origin() = default;
    Origin(TensorId tensor) : m_index(static_cast<std::uint32_t>(tensor)) {}
    static Origin workspaceOf(OpId op);

    std::optional<TensorId> tensor() const {
        return m_workspace ? std::nullopt : std::optional(static_cast<TensorId>(m_index));
    }
    std::optional<OpId> workspaceOp() const;

    // Tensors sort first, in declaration order, and then workspaces, in op order.
    auto operator<=>(const Origin&) const = default;

private:
    bool m_workspace = false;
    std::uint32_t m_index = 0;
};

// A tensor or workspace that needs bytes in an arena.
struct Item {
    Origin origin;
    Bytes size = 0;  // This is not rounded up to the alignment.
    Lifetime life;
    Bytes offsetInBlock = 0;
    BlockId block{};
    bool whatIf = false;  // The user has made the item shorter or smaller than the graph needs.
};

// What planners place: the bytes of one item and of all the items that lie inside it, for as long as any is live.
struct Block {
    Bytes size = 0;  // This is rounded up to the document's alignment.
    Lifetime life;
    Bytes alignment = 1;  // This is a multiple of the document's alignment.
    std::optional<Bytes> pin;
    PoolId pool{};
    ItemId owner{};
};

struct LeftOut {
    TensorId tensor{};
    OmissionReason reason{};
};

struct Pool {
    PoolId id{};
    Bytes lowerBound = 0;  // The pool's peak of live bytes, or the top of its highest pin if that is larger.
};

// A lowered document: every size, lifetime and shared block that a planner needs is worked out. Stacking all blocks,
// with the worst padding, on top of the highest given offset stays below maxBytes, so planners need no overflow checks.
struct Problem {
    Document document;  // The user's document, with its options. Edits are made to this.
    Capabilities capabilities;
    LoweredGraph graph;  // Every tensor id and op id below, and every step, refers to this.
    Usage usage;
    Fusion fusion;                 // Empty unless the reuse level is Fusion.
    ReuseNotes reuse;              // Empty unless the ops have data flow.
    IdVector<ItemId, Item> items;  // Ordered by origin.
    IdVector<BlockId, Block> blocks;
    IdVector<TensorId, std::optional<Lifetime>> needed;  // What the ops require of each tensor. Empty without ops.
    std::vector<LeftOut> leftOut;
    std::optional<RuntimeNeeds> runtime;  // What the runtime needs besides the plan, if there is a target.
    std::vector<Pool> pools;              // The pools in use, by id. There is at least one.
    Step steps = 0;
    Profile live;               // The live bytes of the blocks of all pools.
    std::size_t peakCount = 0;  // The most items live at one step.
};

// Whether the reuse passes must keep apart the tensors that the file records at different offsets.
enum class RecordedOffsets : std::uint8_t { Ignored, Binding };

// Lowers a document, in O(n log n). Names are not checked here: see validateNames.
Result<Problem> buildProblem(Document document, RecordedOffsets recorded = RecordedOffsets::Ignored);

// The tensor or workspace of the user's document that an origin in the lowered graph stands for.
Origin originalOf(const Problem& problem, Origin origin);

std::string nameOf(const Problem& problem, ItemId item);

// Returns null for a workspace.
inline const Tensor* tensorOf(const Problem& problem, ItemId item) {
    const auto tensor = problem.items[item].origin.tensor();
    return tensor ? &problem.graph.tensors[*tensor] : nullptr;
}

// Returns the op that first writes the item.
std::optional<OpId> producerOf(const Problem& problem, ItemId item);

std::optional<ItemId> findItem(const Problem& problem, Origin origin);

// Returns the owner of the item's block, unless the item is the owner itself.
inline std::optional<ItemId> sharedWith(const Problem& problem, ItemId item) {
    const ItemId owner = problem.blocks[problem.items[item].block].owner;
    return owner == item ? std::nullopt : std::optional(owner);
}

inline bool isLiveAt(const Item& item, Step step) {
    return item.size > 0 && item.life.contains(step);
}

// The largest block comes first. The sizes add up to Problem::live at that step.
std::vector<BlockId> blocksLiveAt(const Problem& problem, Step step);

// Returns the range of steps in the options, or else all steps.
Lifetime plannedSteps(const Problem& problem);

// No valid plan of this problem's blocks is smaller. A planner that forms other blocks may get below it, so a claim of
// optimality must come from core/verify/verdict.h.
Bytes lowerBoundOf(const Problem& problem);

inline bool isKernelScratch(const Problem& problem, ItemId item) {
    const Tensor* tensor = tensorOf(problem, item);
    return tensor && tensor->details->isKernelScratch;
}

// Returns what the runtime needs if the model loads on a target, and otherwise null.
inline const RuntimeNeeds* wholeArenaOf(const Problem& problem) {
    return problem.runtime && problem.runtime->loads() ? &*problem.runtime : nullptr;
}

// Returns the memory that a plan of `planned` bytes needs. With a target that is the whole arena, and otherwise the
// same.
inline Bytes memoryFor(const Problem& problem, Bytes planned) {
    return wholeArenaOf(problem) ? problem.runtime->arenaFor(planned) : planned;
}

// A problem is complete if the size of every tensor is known.
bool isComplete(const Problem& problem);

}  // namespace stowage
