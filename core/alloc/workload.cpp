#include "core/alloc/workload.h"

namespace stowage {
namespace {

bool servesAll(const Workload& workload, const AllocatorConfig& config, const std::stop_token& stop) {
    if (!validate(config)) return false;
    const auto allocator = config.type->make(config, nullptr);
    std::vector<Place> places(workload.allocations);
    return std::ranges::all_of(
        workload.calls, [&](const Call& call) { return !stop.stop_requested() && serve(*allocator, call, places); });
}

}  // namespace

Workload workloadOf(const Problem& problem, PoolId pool) {
    std::vector<Call> calls;
    for (const BlockId id : problem.blocks.ids()) {
        const Block& block = problem.blocks[id];
        if (block.pool != pool || block.size == 0) continue;
        calls.push_back({block.life.first, Call::Kind::Allocate, id, block.size});
        calls.push_back({block.life.last, Call::Kind::Free, id, block.size});
    }
    std::ranges::sort(calls, {}, &Call::order);
    return numberCalls(std::move(calls), problem.blocks.size());
}

Workload numberCalls(std::vector<Call> calls, std::size_t blockCount) {
    Workload workload{std::move(calls)};
    std::vector<std::uint32_t> numbers(blockCount + 1);
    Bytes live = 0;
    for (Call& call : workload.calls) {
        if (call.kind == Call::Kind::EmptyCache) continue;
        std::uint32_t& number = numbers[call.block ? indexOf(*call.block) : blockCount];
        if (call.kind == Call::Kind::Allocate) number = workload.allocations++;
        call.allocation = number;
        live += call.kind == Call::Kind::Allocate ? call.size : -call.size;
        workload.peak = std::max(workload.peak, live);
    }
    return workload;
}

std::vector<ScriptRequest> requestsOf(const Workload& workload, const Problem& problem) {
    std::vector<ScriptRequest> requests;
    requests.reserve(workload.calls.size());
    for (const Call& call : workload.calls) {
        ScriptRequest& request = requests.emplace_back();
        if (call.kind == Call::Kind::EmptyCache) continue;
        request.name = call.block ? nameOf(problem, problem.blocks[*call.block].owner) : std::string(failedRequestName);
        if (call.kind == Call::Kind::Free) continue;
        request.size = call.size;
        request.stream = call.stream;
    }
    return requests;
}

Result<Bytes> sufficientCapacity(const Workload& workload, AllocatorConfig config, const std::stop_token& stop) {
    constexpr Bytes smallestUsual = 64;
    config.holes.clear();
    const auto suffices = [&](Bytes capacity) {
        config.capacity = capacity;
        return servesAll(workload, config, stop);
    };
    Bytes high = std::max<Bytes>(workload.peak, 1);
    Bytes low = high - 1;
    for (Bytes stride = high / 8 + 1; !suffices(high); stride *= 2) {
        if (stop.stop_requested()) return cancelled();
        if (const Status valid = validate(config); !valid && high > smallestUsual)
            return fail("{} cannot serve these requests: {}", config.type->title, valid.error().message);
        low = std::exchange(high, std::min(high + stride, maxBytes));
    }
    while (high - low > std::max<Bytes>(high / 1000, 1)) {
        const Bytes middle = low + (high - low) / 2;
        (suffices(middle) ? high : low) = middle;
    }
    if (stop.stop_requested()) return cancelled();
    return high;
}

}  // namespace stowage
