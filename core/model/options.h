#pragma once

#include "core/base/bytes.h"
#include "core/base/keywords.h"
#include "core/model/tensor_graph.h"

#include <map>
#include <optional>
#include <set>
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

// What the user says of a tensor whose size cannot be inferred: either its bytes or its shape.
struct GivenSize {
    std::optional<Bytes> bytes;
    std::optional<TensorShape> shape;
    std::string dtype;  // A shape may come with a type, which replaces the tensor's own.
    bool operator==(const GivenSize&) const = default;
};
using GivenSizes = std::map<std::string, GivenSize, std::less<>>;

// For each symbolic dimension, a number or an expression of other dimensions.
using DimensionBindings = std::map<std::string, std::string, std::less<>>;

// The choices that shape a plan. A choice that nobody made stays empty, so that saving does not invent it.
// Each member has a row in core/plan/option_table.cpp, which says what it means and how it is typed and saved.
struct Options {
    std::optional<Bytes> alignment;
    std::optional<ReuseLevel> reuse;
    std::optional<IoMode> io;
    std::optional<std::string> planner;
    std::optional<std::string> target;  // Change this through changeOptions, so that the kernel scratch follows.
    std::optional<std::string> method;  // `method` and `module` choose what is read from a file: see ReadContext::part.
    std::optional<std::string> module;
    std::optional<std::string> pool;
    std::optional<Lifetime> steps;
    std::optional<bool> reorder;  // Asks for a search when the file is opened. Document::order holds the outcome.
    PoolSizes capacity;
    PoolSizes reserve;
    DimensionBindings dims;            // Change `dims` and `sizes` through changeOptions, so that the tensors follow.
    GivenSizes sizes;                  // The keys are the names of tensors.
    std::set<std::string> checkpoint;  // Each is a class of module, or "CLASS=N" for its first N calls in a pass.
    std::optional<int> buddyLogMin;
    std::optional<int> buddyLevels;
    std::optional<bool> buddyTrim;

    Bytes alignmentInForce() const { return alignment.value_or(1); }
    ReuseLevel reuseInForce() const { return reuse.value_or(ReuseLevel::InPlace); }
    IoMode ioInForce() const { return io.value_or(IoMode::Planned); }

    const std::optional<std::string>& part() const { return method ? method : module; }

    bool operator==(const Options&) const = default;
};

// Fills in the default of every option that a plan depends on.
Options withDefaults(Options options);

// Reads "SIZE" or "POOL=SIZE", or several of those with semicolons between, into `sizes`.
Status parsePoolSizes(std::string_view text, PoolSizes& sizes);
// Reads "FIRST:LAST", both inclusive. Without one of them, the range runs from the start or to the end.
Result<Lifetime> parseStepRange(std::string_view text);
// Reads a size such as "4 KiB", or a shape such as "[1, 100]" or "float32[1, 100]".
Result<GivenSize> parseGivenSize(std::string_view text);
std::string formatGivenSize(const GivenSize& size);

}  // namespace stowage
