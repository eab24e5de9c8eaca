#pragma once

#include "core/lower/fusion.h"
#include "core/model/profile.h"
#include "core/lower/reuse_note.h"
#include "core/model/usage.h"
#include "core/model/document_kind.h"

namespace stowage {

enum class ItemId : std::uint32_t {};
enum class BlockId : std::uint32_t {};

// What an item stands for in the document. Unlike an ItemId, it keeps its meaning when options change.
class Origin {
public:
    Origin() = default;
    Origin(TensorId tensor) : m_index(static_cast<std::uint32_t>(tensor)) {}
    static Origin workspaceOf(OpId op);

    std::optional<TensorId> tensor() const;
    std::optional<OpId> workspaceOp() const;

    // Tensors in declaration order, then workspaces in op order.
    auto operator<=>(const Origin&) const = default;

private:
    bool m_workspace = false;
    std::uint32_t m_index = 0;
};

// A tensor or workspace that needs bytes in an arena.
struct Item {
    Origin origin;
    Bytes size = 0;  // Not rounded.
    Lifetime life;
    Bytes offsetInBlock = 0;
    BlockId block{};
    bool whatIf = false;  // Shorter or smaller than the graph needs.
};

// What planners place: the bytes of one item and of all the items that lie inside it, for as long as any is live.
struct Block {
    Bytes size = 0;  // Rounded.
    Lifetime life;
    Bytes alignment = 1;  // A multiple of the document's.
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
    Bytes lowerBound = 0;  // Its own peak, or the top of its highest pin.
};

// A document with everything settled that a planner needs. Stacking every block, with the worst padding, on top of
// the highest given offset stays below maxBytes, so planners need no overflow checks.
struct Problem {
    Document document;  // The user's, with its options. Edits are made to this.
    Capabilities capabilities;
    LoweredGraph graph;  // Every tensor id and op id below, and every step, refers to this.
    Usage usage;
    Fusion fusion;                 // Empty below that reuse level.
    ReuseNotes reuse;              // Empty without a graph.
    IdVector<ItemId, Item> items;  // Ordered by origin.
    IdVector<BlockId, Block> blocks;
    IdVector<TensorId, std::optional<Lifetime>> needed;  // What the ops require of each tensor. Empty without ops.
    std::vector<LeftOut> leftOut;
    std::vector<Pool> pools;  // Those in use, by id; never empty.
    Step steps = 0;
    Profile live;               // Rounded bytes, over all pools.
    std::size_t peakCount = 0;  // The most items live at one step.
};

// Whether the reuse passes must keep apart the tensors that the file records at different offsets.
enum class RecordedOffsets : std::uint8_t { Ignored, Binding };

// O(n log n). Names are not checked here: see validateNames.
Result<Problem> buildProblem(Document document, RecordedOffsets recorded = RecordedOffsets::Ignored);

// The tensor or workspace of the user's document that an origin in the lowered graph stands for.
Origin originalOf(const Problem& problem, Origin origin);

std::string nameOf(const Problem& problem, ItemId item);

// Null for a workspace.
const Tensor* tensorOf(const Problem& problem, ItemId item);

// The op that first writes the item.
std::optional<OpId> producerOf(const Problem& problem, ItemId item);

std::optional<ItemId> findItem(const Problem& problem, Origin origin);

// The item in whose bytes this one lies, if that is another.
std::optional<ItemId> sharedWith(const Problem& problem, ItemId item);

// Whether it takes any bytes at that step.
inline bool isLiveAt(const Item& item, Step step) {
    return item.size > 0 && item.life.contains(step);
}

// Largest first. Their sizes add up to Problem::live at that step.
std::vector<BlockId> blocksLiveAt(const Problem& problem, Step step);

// The steps that are planned: all, or those of the range in the options.
Lifetime plannedSteps(const Problem& problem);

// No valid plan is smaller.
Bytes lowerBoundOf(const Problem& problem);

// False if a size is unknown.
bool isComplete(const Problem& problem);

}  // namespace stowage
