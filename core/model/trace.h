#pragma once

#include "core/base/ids.h"
#include "core/base/keywords.h"
#include "core/model/profile.h"

#include <array>
#include <map>
#include <optional>
#include <string_view>

namespace stowage {

// What a recording of a real run holds besides its blocks. Step 0 is the state before the first event, and step k the
// state after the k-th event of any device.

enum class FrameId : std::uint32_t {};
enum class StackId : std::uint32_t {};

struct Frame {
    std::string function;
    std::string file;
    std::int64_t line = 0;

    auto operator<=>(const Frame&) const = default;
};

// The innermost call comes first.
using CallStack = std::vector<FrameId>;

// The offsets of a trace are its addresses with the unused ranges removed. From `offset` up to the next run, offsets
// and addresses differ by a constant.
struct AddressRun {
    Bytes offset = 0;
    std::uint64_t address = 0;

    bool operator==(const AddressRun&) const = default;
};

// PyTorch keeps requests of up to 1 MiB in segments of their own.
enum class SizeClass : std::uint8_t { Small, Large };
inline constexpr Keywords<SizeClass, 2> sizeClassWords{{"small", "large"}};

// PyTorch's id of the memory pool of a CUDA graph or of a torch.cuda.MemPool. Two zeros stand for the ordinary pool.
using PrivatePoolId = std::array<std::uint64_t, 2>;

// A free block serves only requests that agree with its segment in all three fields. An empty field was not recorded.
struct SegmentOwner {
    std::optional<std::uint64_t> stream;
    std::optional<SizeClass> sizeClass;
    PrivatePoolId privatePool{};

    auto operator<=>(const SegmentOwner&) const = default;
};

// Memory that the allocator holds, whether or not a block lies in it.
struct Segment {
    Bytes offset = 0;
    Bytes size = 0;
    Lifetime life;
    bool expandable = false;  // The allocator merges such a segment with the expandable ones that it touches.
    SegmentOwner owner;
    std::optional<StackId> stack;  // The call that made the allocator reserve the segment.

    bool operator==(const Segment&) const = default;
};

struct OutOfMemory {
    Step step = 0;
    Bytes size = 0;                   // The size of the request that failed.
    std::optional<Bytes> deviceFree;  // The free memory of the device, outside the allocator's cache.
    std::optional<StackId> stack;
    SegmentOwner owner;  // The segments that could have served the request.
    std::vector<std::string> labels;

    bool operator==(const OutOfMemory&) const = default;
};

struct TracedDevice {
    std::string pool;
    std::vector<AddressRun> addresses;  // Ascending.
    std::vector<Segment> segments;      // By offset. Profilers record none.
    Profile reserved;                   // This has no levels if the reserved bytes were not recorded.
    Bytes unseen = 0;  // The bytes of blocks that were allocated throughout, and so appear in no event.
    std::vector<OutOfMemory> failures;  // In order.

    bool operator==(const TracedDevice&) const = default;
};

struct Annotation {
    std::string name;
    Lifetime steps;

    bool operator==(const Annotation&) const = default;
};

enum class Phase : std::uint8_t { Forward, Backward, Optimizer };
inline constexpr Keywords<Phase, 3> phaseWords{{"forward", "backward", "optimizer"}};

// One forward pass, backward pass or step of an optimizer. A forward pass includes the loss.
struct PhaseSpan {
    Phase phase{};
    Lifetime steps;

    bool operator==(const PhaseSpan&) const = default;
};

// What a block is to the training of a model.
enum class MemoryCategory : std::uint8_t {
    Parameters,
    OptimizerState,
    Gradients,
    Inputs,
    Activations,
    Temporaries,
    Unknown,
};
inline constexpr Keywords<MemoryCategory, 7> memoryCategoryWords{
    {"parameters", "optimizer state", "gradients", "inputs", "activations", "temporaries", "unknown"}};

// Two runs of one program that differ in one number, such as the batch size. Each block whose size differs between them
// has both sizes in TensorDetails::sizesInRuns.
struct RunPair {
    std::string dimension;
    std::array<std::int64_t, 2> values{};  // The first is that of the run whose events and addresses the trace has.
    bool isExtrapolated = false;           // One run failed early, so the sizes of its later blocks are inferred.

    bool operator==(const RunPair&) const = default;
};

// Returns the size that a block has at another value, on the line through its two known sizes. If the block grows
// faster than the value, as attention does with the length of a sequence, it follows a power of the value, at most the
// square.
Bytes sizeAt(const RunPair& pair, std::array<Bytes, 2> sizes, std::int64_t value);

// A snapshot's `allocator_settings` as text. The entries of a nested dictionary have names such as "outer.inner".
using AllocatorSettings = std::map<std::string, std::string, std::less<>>;

struct Trace {
    IdVector<FrameId, Frame> frames;
    IdVector<StackId, CallStack> stacks;
    std::vector<TracedDevice> devices;
    std::vector<Annotation> annotations;  // By first step, outer ones first.
    std::vector<double> times;  // The time of each step, in microseconds after the first. Older files have no times.
    AllocatorSettings allocatorSettings;
    std::vector<PhaseSpan> phases;  // They are in order, and do not overlap.
    std::optional<RunPair> pair;

    bool operator==(const Trace&) const = default;
};

const TracedDevice* findDevice(const Trace& trace, std::string_view pool);

// Returns whether the trace has a backward pass, or failed in a forward pass that may have led to one.
bool showsTraining(const Trace& trace);

// Returns the phase that a step lies in, or null.
const PhaseSpan* phaseAt(const Trace& trace, Step step);

// PyTorch's allocators round the size of every block up to a multiple of this.
constexpr Bytes blockRoundingOf(std::string_view pool) {
    return pool == "cpu" ? 64 : 512;
}

std::optional<std::uint64_t> addressAt(const TracedDevice& device, Bytes offset);

std::optional<double> timeAt(const Trace& trace, Step step);

// "850 µs", "12.4 ms", "3.1 s".
std::string formatDuration(double microseconds);

}  // namespace stowage
