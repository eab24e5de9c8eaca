#include "core/alloc/buddy/run.h"

#include <algorithm>

namespace stowage {
namespace {

constexpr std::array buddySettings{AllocatorSetting::Buddy};

}  // namespace

constexpr AllocatorType buddyType{
    .id = "buddy",
    .title = "Buddy",
    .summary = "Blocks are halved to serve a request, and merge only with their other half",
    .settings = buddySettings,
    .validate = [](const AllocatorConfig& config) { return validate(config.buddy); },
    .make = [](const AllocatorConfig& config, MomentLog* log) -> std::unique_ptr<Allocator> {
        return std::make_unique<BuddySpace>(config.buddy, log);
    },
    .run = makeRun<BuddyRun>};

BuddyRun::BuddyRun(Script toRun, const std::stop_token& stop) : ScriptRun(std::move(toRun)) {
    setUnit(config().unit());
    play(stop);
}

BuddyState::BuddyState(const BuddyRun& run, HeapState state) : HeapState(std::move(state)) {
    const BuddyConfig& config = run.config();
    Units taken = 0;
    Units heldByOwner = 0;  // The blocks of one allocation are adjacent.
    takenBefore.reserve(blocks.size());
    for (std::optional<std::uint32_t> owner; const HeapBlock& block : blocks) {
        takenBefore.push_back(taken);
        if (!block.owner) continue;
        taken += block.length;
        heldByOwner = block.length + (std::exchange(owner, block.owner) == block.owner ? heldByOwner : 0);
        const Bytes size = *run.script().requests[*owner].size;
        if (heldByOwner == config.unitsFor(size))
            savedByTrimming += config.bytes(config.segmentFor(size) - heldByOwner);
    }
    percentFree = static_cast<int>(100 * (config.units() - taken) / config.units());
}

const HeapBlock& BuddyState::blockAt(Units address) const {
    return *std::prev(std::ranges::upper_bound(blocks, address, {}, &HeapBlock::address));
}

Units BuddyState::takenBelow(Units address) const {
    const HeapBlock& block = blockAt(address);
    return takenBefore[&block - blocks.data()] + (block.owner ? address - block.address : 0);
}

}  // namespace stowage
