#include "core/alloc/buddy/lifetimes.h"

#include <bit>

namespace stowage {
namespace {

int bitWidth(Bytes bytes) {
    return static_cast<int>(std::bit_width(static_cast<std::uint64_t>(bytes)));
}

}  // namespace

Result<BuddyConfig> buddyConfigFor(const Problem& problem, PoolId pool) {
    Bytes sizeBits = 0;
    Bytes sum = 0;
    Bytes count = 0;
    Bytes alignment = 1;
    for (const Block& block : problem.blocks) {
        if (block.pool != pool || block.size == 0) continue;
        if ((block.alignment & (block.alignment - 1)) != 0)
            return fail("a buddy space aligns to powers of two, and {} is not one", block.alignment);
        sizeBits |= block.size;
        sum += block.size;
        ++count;
        alignment = std::max(alignment, block.alignment);
    }
    const Options& given = problem.document.options;
    // A finer unit would save next to nothing, and cut each request into many more pieces.
    const Bytes unit = std::max({sizeBits & -sizeBits, alignment, sum / std::max<Bytes>(count, 1) / 1024});
    BuddyConfig config{.logMin = given.buddyLogMin.value_or(std::min(bitWidth(unit) - 1, 58)),
                       .trim = given.buddyTrim.value_or(true)};
    config.levels =
        given.buddyLevels.value_or(std::clamp(62 - config.logMin, BuddyConfig::leastLevels, BuddyConfig::mostLevels));
    if (const Status valid = validate(config); !valid) return fail(valid.error());
    if (config.unit() < alignment)
        return fail("the buddy unit, {}, is smaller than the alignment, {}", formatBytes(config.unit()),
                    formatBytes(alignment));
    return config;
}

Status servePool(const Problem& problem, PoolId pool, const BuddyConfig& config,
                 const std::function<void(BlockId, Bytes)>& place, const std::stop_token& stop) {
    BuddySpace space(config);
    const Workload workload = workloadOf(problem, pool);
    std::vector<Place> places(workload.allocations);
    for (const Call& call : workload.calls) {
        if (stop.stop_requested()) return cancelled();
        if (!serve(space, call, places))
            return fail("the buddy space of {} is full when {} arrives, at step {}", formatBytes(space.reserved()),
                        inQuotes(nameOf(problem, problem.blocks[*call.block].owner)), call.step);
        if (call.kind == Call::Kind::Allocate) place(*call.block, config.bytes(places[call.allocation].address));
    }
    return {};
}

Result<BuddyConfig> smallestBuddyConfigFor(const Problem& problem, PoolId pool) {
    auto config = buddyConfigFor(problem, pool);
    if (!config) return fail(config.error());
    Bytes top = 1;
    const auto raiseTop = [&](BlockId id, Bytes offset) { top = std::max(top, offset + problem.blocks[id].size); };
    if (!problem.document.options.buddyLevels && servePool(problem, pool, *config, raiseTop))
        config->levels = std::max(bitWidth((top - 1) >> config->logMin) + 1, BuddyConfig::leastLevels);
    return *config;
}

}  // namespace stowage
