#pragma once

#include "core/lower/problem.h"

// What the real allocator held, and whether demand or fragmentation is to blame. All of it keeps to the pool and the
// steps that are planned, and follows what-ifs. Without a trace there is nothing to tell.
namespace stowage {

std::vector<const TracedDevice*> plannedDevices(const Problem& problem);

// Over all planned devices. Its peak is 0 if none records it.
Profile reservedBytes(const Problem& problem);

struct DeviceFailure {
    const TracedDevice* device = nullptr;
    const OutOfMemory* request = nullptr;
};

// In the order of their steps.
std::vector<DeviceFailure> failuresOf(const Problem& problem);

struct AllocatorState {
    Bytes reserved = 0;
    Bytes free = 0;                    // Reserved, but neither live nor unseen.
    Bytes rounding = 0;                // The part of that which live blocks are rounded up by.
    std::optional<Bytes> largestFree;  // Known only where the segments are.
    std::vector<BlockId> splitters;    // Live blocks beside more free bytes than they take. The worst come first.
};

// Of one device, or of all that are planned. Nothing unless the reserved bytes are recorded. O(n).
std::optional<AllocatorState> allocatorStateAt(const Problem& problem, Step step, const TracedDevice* only = nullptr);

struct Diagnosis {
    enum class Cause : std::uint8_t { Demand, Fragmentation, Other };

    Cause cause{};
    std::string reason;  // In whole sentences, the first of which names the cause.
};
inline constexpr Keywords<Diagnosis::Cause, 3> causeWords{{"demand", "fragmentation", "other"}};

Diagnosis diagnoseFailure(const Problem& problem, const DeviceFailure& failure);

// For the most that the allocator reserved.
std::optional<Diagnosis> diagnoseReserved(const Problem& problem);

}  // namespace stowage
