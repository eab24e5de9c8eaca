#pragma once

#include "core/base/keywords.h"
#include "core/base/shared_vector.h"
#include "core/base/sparse.h"
#include "core/model/lifetime.h"
#include "core/model/trace.h"

#include <optional>
#include <string>
#include <utility>
#include <vector>

// Tensors and the ops that use them: the part that a document and its lowered form have in common.
namespace stowage {

enum class TensorId : std::uint32_t {};
enum class OpId : std::uint32_t {};  // Op i runs at step i.
enum class PoolId : std::uint32_t {};

inline constexpr std::size_t maxTensors = 10'000'000;
inline constexpr std::size_t maxOps = 10'000'000;
inline constexpr int maxNesting = 64;

// A tensor whose `last` has this value lives until the last step, whichever that is.
inline constexpr Step untilTheEnd = -1;

inline constexpr PoolId defaultPool{};
inline constexpr const char* defaultPoolName = "cpu";

using TensorShape = std::vector<std::int64_t>;

enum class Role : std::uint8_t { Input, Output, Constant, State };
inline constexpr Keywords<Role, 4> roleWords{{"input", "output", "constant", "state"}};

// Why a tensor has no place in an arena.
enum class OmissionReason : std::uint8_t { Constant, State, Outside, Unused, Tile, UnknownSize };
inline constexpr Keywords<OmissionReason, 6> omissionWords{
    {"constant", "state", "outside", "unused", "tile", "unknown-size"}};

// The fields of a file that mean nothing to us and must survive a save. Each is a name and its value as JSON text.
using UnknownFields = std::vector<std::pair<std::string, std::string>>;

// Names one region of a control-flow op: a loop's body, or one branch of a choice.
struct Scope {
    OpId op{};
    std::uint32_t region = 0;
    auto operator<=>(const Scope&) const = default;
};

// The size and the steps that a block had in a real run.
struct Extent {
    Bytes size = 0;
    Lifetime life;
    bool operator==(const Extent&) const = default;
};

// The properties that most tensors of a large file lack or have in common, kept apart so that they take no room.
struct TensorDetails {
    std::optional<TensorShape> shape;
    std::string dtype;
    std::string layout;
    std::string source;          // Where the tensor comes from: its place in a model file, or a line of code.
    std::string module;          // The part of the model that the tensor belongs to, such as "encoder.layer.0".
    std::string unknownBecause;  // If the size is unknown, this names the op that is the cause.
    std::string opType;          // The type of the op that made the tensor, in a document that has no ops.
    std::optional<StackId> stack;
    std::optional<StackId> freeStack;  // The call that freed a trace's block.
    std::optional<std::uint64_t> stream;
    std::vector<std::string> labels;  // What the traced program said about the block, in order.
    bool freeMissing = false;         // The trace lacks the block's free, so the block may have ended earlier.
    bool olderThanTrace = false;
    std::optional<Extent> asRecorded;  // A trace's block has this while an edit makes it differ from the recording.
    std::optional<std::array<Bytes, 2>> sizesInRuns;  // See RunPair.
    std::optional<TensorId> viewOf;
    Bytes viewOffset = 0;
    bool zeroed = false;
    bool isKernelScratch = false;     // The runtime places it by its own rule, around the other tensors.
    std::optional<Scope> declaredIn;  // Empty for a tensor of the top level.

    // A reopened plan states the next two, because it no longer has the graph that they were derived from.
    bool whatIf = false;
    std::optional<OmissionReason> leftOut;

    UnknownFields unknown;
    bool operator==(const TensorDetails&) const = default;
};

struct Tensor {
    std::string name;
    std::optional<Bytes> size;  // If this is empty, the shape and dtype give the size; failing that, it is unknown.
    std::optional<Step> first;  // Where there are ops, `first` and `last` override the lifetime that they imply.
    std::optional<Step> last;
    std::optional<Step> freeRequested;  // The step at which a traced block began to wait for other streams, if it did.
    Bytes alignment = 1;
    std::optional<Bytes> pin;             // An offset that every planner must keep.
    std::optional<Bytes> recordedOffset;  // The offset that the file came with.
    std::uint32_t recordedArena = 0;      // Tells apart several recorded arenas of one pool.
    PoolId pool = defaultPool;
    std::optional<Role> role;
    MemoryCategory category = MemoryCategory::Unknown;  // Only the blocks of a trace have another.
    Sparse<TensorDetails> details;
    bool operator==(const Tensor&) const = default;
};

enum class InPlace : std::uint8_t { No, Allowed, Required };

enum class FusionKind : std::uint8_t { Complex, Simple, Unfusable, Output };
inline constexpr Keywords<FusionKind, 4> fusionKindWords{{"complex", "simple", "unfusable", "output"}};

// A `Prepare` op runs once, before all runs of the graph.
enum class Stage : std::uint8_t { Run, Prepare };
inline constexpr Keywords<Stage, 2> stageWords{{"run", "prepare"}};

enum class Control : std::uint8_t { None, Loop, Choice };

// A loop-carried value: one iteration's `from` is the next iteration's `to`.
struct Carry {
    TensorId from{};
    TensorId to{};
    bool operator==(const Carry&) const = default;
};

// A loop's body, or one branch of a choice.
struct Region {
    Lifetime steps;  // A region has at least one op.
    std::vector<Carry> carries;
    std::vector<TensorId> condition;  // A loop reads these before each iteration.
    UnknownFields unknown;
    bool operator==(const Region&) const = default;
};

// A loop or a choice has a step of its own, and the ops of its regions follow it in the list, region by region.
struct Op {
    std::string name;
    std::string type;
    std::vector<TensorId> inputs;
    std::vector<TensorId> outputs;
    Bytes workspace = 0;
    bool view = false;  // The result can be the first input's bytes, as a reshape's can.
    InPlace inPlace = InPlace::No;
    std::optional<FusionKind> fusion;
    Stage stage = Stage::Run;
    bool barrier = false;  // Reordering neither moves this op nor moves another across it.
    Control control = Control::None;
    std::vector<Region> regions;
    UnknownFields unknown;
    bool operator==(const Op&) const = default;
};

// A list of lifetimes or a trace also uses this type, but has no ops with operands. Copies are cheap and independent.
struct TensorGraph {
    SharedVector<TensorId, Tensor> tensors;
    SharedVector<OpId, Op> ops;
    bool operator==(const TensorGraph&) const = default;
};

constexpr Step stepOf(OpId op) {
    return static_cast<Step>(op);
}

inline FusionKind fusionKindOf(const Op& op) {
    return op.fusion.value_or(FusionKind::Unfusable);
}

// The op that runs at a step, or null.
const Op* opAt(const TensorGraph& graph, Step step);
// The type of an op, or its name if it has no type.
const std::string& labelOf(const Op& op);
std::string workspaceName(const Op& op);
std::optional<Bytes> sizeOf(const Tensor& tensor);

}  // namespace stowage
