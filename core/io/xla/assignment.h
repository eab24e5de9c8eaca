#pragma once

#include "core/io/import.h"

// What the text of an XLA buffer assignment says. The views point into that text.
namespace stowage::xla {

enum class AllocationKind : std::uint8_t { Temporary, Parameter, Output, Constant, ThreadLocal };

// The result of an instruction, or one element of a tuple that it returns.
struct Value {
    std::string_view instruction;
    std::string_view index;  // The position in the tuple, such as "{2}". It is empty if the result is no tuple.
    std::string_view shape;  // "f32[16,512]{1,0}"
    Bytes size = 0;
    Bytes offset = 0;
};

struct Allocation {
    std::int64_t number = 0;
    Bytes size = 0;
    AllocationKind kind{};
    std::int64_t color = 0;  // The memory space, of which 0 is the device's ordinary memory.
    bool isLiveOut = false;  // A parameter is live-out if it was donated to an output.
    std::vector<Value> values;
};

struct Assignment {
    std::vector<Allocation> allocations;
    std::optional<Bytes> statedTotal;
    std::vector<std::string_view> sequence;  // The instruction of each step.
    // The keys are an instruction and an index. A range ends at the step of the last use, or one step after the last.
    std::map<std::pair<std::string_view, std::string_view>, Lifetime> ranges;
    bool hasRanges = false;  // The list of ranges was read up to its end.

    std::optional<Lifetime> rangeOf(const Value& value) const;
    Bytes total() const;
};

// Adds what one file says. It may hold the allocations, the live ranges, or both. Throws ReadError.
void parseInto(Assignment& assignment, std::string_view text, const ReadContext& context);

// Adds up the allocations, and reads no further.
Bytes totalOf(std::string_view text);

}  // namespace stowage::xla
