#pragma once

#include "core/base/bytes.h"
#include "core/base/keywords.h"
#include "core/model/lifetime.h"

#include <map>
#include <optional>
#include <string>

namespace stowage {

// Where a graph's inputs and outputs live.
enum class IoMode : std::uint8_t { Planned, Kept, Outside };
inline constexpr Keywords<IoMode, 3> ioModeWords{{"planned", "kept", "outside"}};

// How much sharing of bytes the runtime permits. A plan that shares none is valid at every level.
enum class ReuseLevel : std::uint8_t { None, Views, InPlace, Fusion, Xnnpack };
inline constexpr Keywords<ReuseLevel, 5> reuseLevelWords{{"none", "views", "inplace", "fusion", "xnnpack"}};

constexpr bool allowsViews(ReuseLevel level) {
    return level != ReuseLevel::None && level != ReuseLevel::Xnnpack;
}

constexpr bool allowsInPlace(ReuseLevel level) {
    return level >= ReuseLevel::InPlace;
}

// Sizes by the name of a pool. The key `allPools` stands for all arenas together.
using PoolSizes = std::map<std::string, Bytes, std::less<>>;
inline constexpr const char* allPools = "*";

using TensorShape = std::vector<std::int64_t>;

// What the user says of a tensor whose size cannot be inferred: one or the other.
struct GivenSize {
    std::optional<Bytes> bytes;
    std::optional<TensorShape> shape;

    bool operator==(const GivenSize&) const = default;
};
using GivenSizes = std::map<std::string, GivenSize, std::less<>>;

// For the buddy planner, which chooses what is not given.
struct BuddyOptions {
    std::optional<int> logMin;
    std::optional<int> levels;
    std::optional<bool> trim;

    bool operator==(const BuddyOptions&) const = default;
};

// The choices that shape a plan. One that nobody made stays empty, so that saving does not invent it.
struct Options {
    std::optional<Bytes> alignment;
    std::optional<ReuseLevel> reuse;
    std::optional<IoMode> io;
    std::optional<std::string> planner;
    std::optional<std::string> pool;  // Plan this pool only.
    std::optional<Lifetime> steps;    // Plan these steps only.
    std::optional<bool> reorder;      // True: search for an order on opening. False: the ops were moved by hand.
    PoolSizes capacity;
    PoolSizes reserve;
    BuddyOptions buddy;
    std::map<std::string, std::string, std::less<>> dims;  // Numbers, or expressions of other dimensions.
    GivenSizes sizes;  // By the name of the tensor. Change these two through resizingFor.

    Bytes alignmentInForce() const { return alignment.value_or(1); }
    ReuseLevel reuseInForce() const { return reuse.value_or(ReuseLevel::InPlace); }
    IoMode ioInForce() const { return io.value_or(IoMode::Planned); }

    bool operator==(const Options&) const = default;
};

// Every choice made in `overrides` replaces the one in `options`.
Options overridden(Options options, const Options& overrides);

// Reads "SIZE" or "POOL=SIZE", or several with semicolons between, into `sizes`.
Status parsePoolSizes(std::string_view text, PoolSizes& sizes);

// "FIRST:LAST", both inclusive. Without one of them, it runs from the start or to the end.
Result<Lifetime> parseStepRange(std::string_view text);

// A size such as "4 KiB", or a shape such as "[1, 100]".
Result<GivenSize> parseGivenSize(std::string_view text);
std::string formatGivenSize(const GivenSize& size);

}  // namespace stowage
