#pragma once

#include "core/base/shared_vector.h"
#include "core/base/sparse.h"
#include "core/model/lifetime.h"
#include "core/model/options.h"
#include "core/model/trace.h"

#include <utility>

namespace stowage {

enum class TensorId : std::uint32_t {};
enum class OpId : std::uint32_t {};  // Op i runs at step i.
enum class PoolId : std::uint32_t {};

inline constexpr std::size_t maxTensors = 10'000'000;
inline constexpr std::size_t maxOps = 10'000'000;
inline constexpr int maxNesting = 64;

// As a tensor's `last`: the last step, whichever that is.
inline constexpr Step untilTheEnd = -1;

inline constexpr PoolId defaultPool{};
inline constexpr const char* defaultPoolName = "cpu";

enum class Role : std::uint8_t { Input, Output, Constant, State };
inline constexpr Keywords<Role, 4> roleWords{{"input", "output", "constant", "state"}};

// Why a tensor has no place in an arena.
enum class OmissionReason : std::uint8_t { Constant, State, Outside, Unused, Tile, UnknownSize };
inline constexpr Keywords<OmissionReason, 6> omissionWords{
    {"constant", "state", "outside", "unused", "tile", "unknown-size"}};

// Fields of a file that mean nothing to us and must survive a save: each name, with its value as JSON text.
using UnknownFields = std::vector<std::pair<std::string, std::string>>;

class SizeInference;

// A loop's body, or one branch of a choice.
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

// What most tensors of a large file lack, or share with many others.
struct TensorDetails {
    std::optional<TensorShape> shape;
    std::string dtype;
    std::string layout;
    std::string source;
    std::string module;          // The part of the model that it belongs to, such as "encoder.layer.0".
    std::string unknownBecause;  // Names the op to blame, if the size is unknown.
    std::string opType;          // Of what made it, where there are no ops to say so.
    std::optional<StackId> stack;
    std::optional<std::uint64_t> stream;
    bool olderThanTrace = false;
    std::optional<Extent> asRecorded;  // Of a trace's block, while it is edited to differ.
    std::optional<TensorId> viewOf;
    Bytes viewOffset = 0;
    bool zeroed = false;
    std::optional<Scope> home;       // Where it is declared, if not at the top level.
    std::optional<TensorId> copyOf;  // Only in a problem's own document: see Problem::source.
    // These two come from a reopened plan, which no longer has the graph that they were derived from.
    bool whatIf = false;
    std::optional<OmissionReason> leftOut;
    UnknownFields unknown;

    bool operator==(const TensorDetails&) const = default;
};

struct Tensor {
    std::string name;
    std::optional<Bytes> size;  // Without one, shape and dtype give it; failing that, it is unknown.
    std::optional<Step> first;  // With ops, these two override what the ops imply.
    std::optional<Step> last;
    Bytes alignment = 1;
    std::optional<Bytes> pin;
    std::optional<Bytes> recordedOffset;
    std::uint32_t recordedArena = 0;  // Tells apart several recorded buffers of one pool.
    PoolId pool = defaultPool;
    std::optional<Role> role;
    Sparse<TensorDetails> details;

    bool operator==(const Tensor&) const = default;
};

enum class InPlace : std::uint8_t { No, Allowed, Required };

enum class FusionKind : std::uint8_t { Complex, Simple, Unfusable, Output };
inline constexpr Keywords<FusionKind, 4> fusionKindWords{{"complex", "simple", "unfusable", "output"}};

enum class Stage : std::uint8_t { Run, Prepare };
inline constexpr Keywords<Stage, 2> stageWords{{"run", "prepare"}};

enum class Control : std::uint8_t { None, Loop, Choice };

// This iteration's `from` is the next one's `to`.
struct Carry {
    TensorId from{};
    TensorId to{};

    bool operator==(const Carry&) const = default;
};

struct Region {
    Lifetime steps;  // Never empty.
    std::vector<Carry> carries;
    std::vector<TensorId> condition;  // Read before each iteration.
    std::vector<TensorId> results;    // Only in a problem's own document: what stands here for each output of the op.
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
    bool view = false;
    InPlace inPlace = InPlace::No;
    std::optional<FusionKind> fusion;
    Stage stage = Stage::Run;
    bool barrier = false;  // No change of order moves it, or moves another op across it.
    Control control = Control::None;
    std::vector<Region> regions;  // A loop has one or, unrolled in a problem's own document, one for each copy.
    std::optional<OpId> copyOf;   // Only in a problem's own document, where the ops have been renumbered.
    UnknownFields unknown;

    bool operator==(const Op&) const = default;
};

// What users open, edit and save. Copies are cheap and independent.
struct Document {
    std::string name;
    Options options;
    std::string excludes;                 // In words, what the runtime needs on top of any plan.
    bool gapsIgnored = false;             // Lifetimes are longer than the source's, so no plan may be called optimal.
    std::vector<std::string> dimensions;  // The symbolic ones that the sizes depend on.
    std::shared_ptr<const SizeInference> sizeInference;   // Null unless the model itself was opened.
    std::string path;                     // Of the file that was read, if one was. It is never saved.
    bool orderProved = false;             // No order of the ops has a lower peak. Never saved either.
    Sparse<Trace> trace;
    IdVector<PoolId, std::string> pools{defaultPoolName};
    SharedVector<TensorId, Tensor> tensors;
    SharedVector<OpId, Op> ops;
    UnknownFields unknown;

    bool operator==(const Document&) const = default;
};

constexpr Step stepOf(OpId op) {
    return static_cast<Step>(op);
}

inline FusionKind fusionKindOf(const Op& op) {
    return op.fusion.value_or(FusionKind::Unfusable);
}

// Equal but for the choice of planner. Quick where the two share their storage.
bool equalButForPlanner(const Document& one, Document other);

// The op that runs at a step, if any does.
const Op* opAt(const Document& document, Step step);

// The type of an op, or its name if it has none.
const std::string& labelOf(const Op& op);

std::string workspaceName(const Op& op);

std::optional<Bytes> sizeOf(const Tensor& tensor);

std::optional<PoolId> findPool(const Document& document, std::string_view name);
PoolId findOrAddPool(Document& document, std::string_view name);

}  // namespace stowage
