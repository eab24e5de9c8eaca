#pragma once

#include "core/alloc/workload.h"

namespace stowage {

// Returns the calls that a trace's program made on one device: its allocations with their streams, the requests that
// failed, its frees as they were completed, and an emptying of the cache wherever segments were given back. A request
// that failed is freed again at once. The calls follow edits and predictions. The problem must cover all steps.
Workload recordedWorkloadOf(const Problem& problem, const TracedDevice& device);

// Returns whether the problem's blocks on this device have the sizes and lifetimes that they were recorded with.
bool isAsRecorded(const Problem& problem, const TracedDevice& device);

// Returns whether the device's memory comes from PyTorch's CUDA caching allocator.
inline bool isCudaDevice(const TracedDevice& device) {
    return device.pool.starts_with("cuda");
}

// Returns the planned device that ran out of memory first, or else the one that reserved the most.
const TracedDevice* deviceOfMostInterest(const Document& document);

}  // namespace stowage
