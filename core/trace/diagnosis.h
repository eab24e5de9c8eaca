#pragma once

#include "core/trace/allocator_state.h"

// Whether demand or fragmentation caused a failed allocation, or the peak of the memory that the allocator reserved.
namespace stowage {

struct Diagnosis {
    enum class Cause : std::uint8_t { Demand, Fragmentation, Other };

    Cause cause{};
    std::string reason;  // Whole sentences, of which the first names the cause.
};
inline constexpr Keywords<Diagnosis::Cause, 3> causeWords{{"demand", "fragmentation", "other"}};

// Judges a failed request by the rules of PyTorch's CUDA caching allocator.
Diagnosis diagnoseFailure(const Problem& problem, const DeviceFailure& failure);

// Says whether demand or fragmentation explains the most that the allocator reserved.
std::optional<Diagnosis> diagnoseReserved(const Problem& problem);

}  // namespace stowage
