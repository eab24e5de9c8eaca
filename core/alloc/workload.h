#pragma once

#include "core/alloc/script.h"
#include "core/lower/problem.h"

// The requests that a document makes of an allocator at run time.
namespace stowage {

// One request, in a form that needs no names and so replays quickly.
struct Call {
    // Within a step, the cache is emptied first, then come the allocations, and the frees come after it has run.
    enum class Kind : std::uint8_t { EmptyCache, Allocate, Free };

    Step step = 0;
    Kind kind = Kind::Allocate;
    std::optional<BlockId> block;  // A request that failed in a recorded run has none.
    Bytes size = 0;
    std::uint32_t stream = 0;
    std::uint32_t allocation = 0;  // Allocations are numbered in order, and a free has the number of its allocation.

    auto order() const { return std::tuple(step, kind, block); }
};

struct Workload {
    std::vector<Call> calls;
    std::uint32_t allocations = 0;
    Bytes peak = 0;  // The most bytes that are allocated at once.
    std::shared_ptr<const RecordedHeap> recorded;
};

// Returns the calls for all blocks of the pool that take room.
Workload workloadOf(const Problem& problem, PoolId pool);

// Numbers the allocations of calls that are in order. A free without a block belongs to the last such allocation.
Workload numberCalls(std::vector<Call> calls, std::size_t blockCount);

inline constexpr std::string_view failedRequestName = "The request that failed";

// Names each request after its tensor.
std::vector<ScriptRequest> requestsOf(const Workload& workload, const Problem& problem);

// Passes a call to the allocator, and returns false if it fails. `places` has an entry for each allocation.
template <class AnyAllocator>
bool serve(AnyAllocator& allocator, const Call& call, std::span<Place> places) {
    if (call.kind == Call::Kind::Allocate) {
        const std::optional<Place> place = allocator.allocate(call.size, call.stream);
        if (place) places[call.allocation] = *place;
        return place.has_value();
    }
    call.kind == Call::Kind::Free ? allocator.release(places[call.allocation], call.size) : allocator.emptyCache();
    return true;
}

// Finds by bisection a capacity at which every call is served, and 0.1% below which one is not. A still smaller one may
// happen to serve them too.
Result<Bytes> sufficientCapacity(const Workload& workload, AllocatorConfig config, const std::stop_token& stop = {});

}  // namespace stowage
