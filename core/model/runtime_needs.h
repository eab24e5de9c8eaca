#pragma once

#include "core/base/bytes.h"
#include "core/base/keywords.h"

// What TensorFlow Lite Micro needs of its arena on one target. The arena has two ends. The head is the plan: the
// activations and the kernels' scratch. The tail grows down from the top, and holds all that lasts between runs.
namespace stowage {

enum class TailUse : std::uint8_t {
    Bookkeeping,    // The runtime's own objects, and each operator's options and fixed data.
    PerChannel,     // Multipliers, shifts and sums of weights.
    KernelBuffers,  // Lookup tables and transposed copies.
    Variables,
};
inline constexpr std::array tailUses{TailUse::Bookkeeping, TailUse::PerChannel, TailUse::KernelBuffers,
                                     TailUse::Variables};
inline constexpr Keywords<TailUse, 4> tailUseKeys{{"bookkeeping", "per_channel", "kernel_buffers", "variables"}};
inline constexpr Keywords<TailUse, 4> tailUseTitles{{"bookkeeping", "per-channel data", "kernel buffers", "variables"}};

// Bytes of the tail, by what they hold. Each piece includes the padding that aligns it.
struct TailBytes {
    std::array<Bytes, tailUses.size()> byUse{};

    Bytes& operator[](TailUse use) { return byUse[static_cast<std::size_t>(use)]; }
    Bytes operator[](TailUse use) const { return byUse[static_cast<std::size_t>(use)]; }
    Bytes total() const;
    bool operator==(const TailBytes&) const = default;
};

struct OperatorNeeds {
    std::string name;
    TailBytes tail;
    std::vector<Bytes> scratch;  // The kernel's requests, in order.
    bool operator==(const OperatorNeeds&) const = default;
};

// Why the runtime cannot use a model.
struct RuntimeFailure {
    enum class Call : std::uint8_t { AllocateTensors, Invoke };

    Call call{};
    std::string op;  // Empty if the cause lies in no one operator.
    std::string cause;
    bool operator==(const RuntimeFailure&) const = default;
};
inline constexpr Keywords<RuntimeFailure::Call, 2> runtimeCallWords{{"load", "invoke"}};

struct RuntimeNeeds {
    std::string target;
    std::string version;                   // The runtime and the kernel library that the figures hold for.
    TailBytes interpreter;                 // The part of the tail that belongs to no operator.
    std::vector<OperatorNeeds> operators;  // In the order in which they are loaded.
    Bytes loading = 0;                     // The most that the tail and the loader's temporary data take together.
    std::vector<RuntimeFailure> failures;
    std::vector<std::string> withoutRule;  // Types of operator whose needs are not known, so that all is a minimum.
    std::string estimateBecause;           // Empty unless there is another reason why the figures are not exact.

    bool loads() const;
    bool isExact() const { return withoutRule.empty() && estimateBecause.empty(); }
    TailBytes tail() const;
    Bytes scratch() const;  // The sum of all requests.

    // Returns the least size of an arena in which the model loads, if the plan takes `head` bytes.
    Bytes arenaFor(Bytes head) const;

    bool operator==(const RuntimeNeeds&) const = default;
};

inline constexpr Bytes microAlignment = 16;  // TFLite Micro aligns its arena and every buffer in it to this.

}  // namespace stowage
