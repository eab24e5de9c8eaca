// The row of PyTorch's allocator, and the sentences that explain its run.
#include "core/alloc/heap_run.h"
#include "core/alloc/pytorch/caching_allocator.h"

namespace stowage {
namespace {

CachingAllocator::Setup setupOf(const AllocatorConfig& config) {
    return {.rules = *CachingRules::parse(config.conf), .capacity = config.capacity, .recorded = config.recorded};
}

class CachingRun final : public HeapRun {
public:
    CachingRun(Script toRun, const std::stop_token& stop)
        : HeapRun(std::move(toRun)), m_rules(*CachingRules::parse(script().config.conf)) {
        m_hasStreams =
            std::ranges::any_of(script().requests, [](const ScriptRequest& each) { return each.stream > 0; });
        CachingAllocator allocator(setupOf(script().config), log());
        play(allocator, stop);
        m_segments = allocator.segments();
        for (const auto& segment : m_segments)
            m_poolNames.try_emplace(segment.pool, poolName(segment.stream, segment.sizeClass));
    }

    std::string_view groupOf(std::uint32_t segment) const override { return m_poolNames.at(m_segments[segment].pool); }

    std::string whyFull(const HeapState& state, const ScriptRequest& request) const override {
        const Bytes size = m_rules.rounded(*request.size);
        const std::string pool = poolOf(request);
        Bytes freeInPool = 0;
        Bytes largest = 0;
        for (const HeapBlock& block : state.blocks) {
            if (block.owner || groupOf(block.segment) != pool) continue;
            freeInPool += block.length;
            largest = std::max(largest, block.length);
        }
        const Bytes wanted = momentBefore(state.position - 1)->part;
        const Bytes outside = roomOnDevice(state);
        std::string text = fmt::format("it needs {} from the device, which has {} left",
                                       formatBytesBeside(wanted, outside), formatBytesBeside(outside, wanted));
        if (state.usage.free == 0) return text + ", and the cache is empty";
        text += fmt::format(". The cache has {} free, but ", formatBytes(state.usage.free));
        if (freeInPool == 0) return text + fmt::format("none of it is in the {}", pool);
        if (largest >= size)
            return text + fmt::format("max_split_size_mb keeps the request from its block of {}", formatBytes(largest));
        return text + fmt::format("the largest block in the {} is {}, and it needs {}", pool,
                                  formatBytesBeside(largest, size), formatBytesBeside(size, largest));
    }

    FreeIndex freeIndexOf(const HeapState& state) const override {
        std::map<std::string, FreeIndex::Row, std::less<>> pools;
        for (const HeapBlock& block : freeBlocksBySize(state))
            pools[std::string(groupOf(block.segment))].blocks.push_back(block);
        if (lengthSought(state)) pools[poolOf(requestOf(*momentBefore(state.position)))].isSearched = true;
        FreeIndex index{"Cached free blocks"};
        for (auto& [name, pool] : pools) {
            pool.label = name;
            index.rows.push_back(std::move(pool));
        }
        return index;
    }

private:
    std::string poolName(std::uint64_t stream, SizeClass sizeClass) const {
        std::string name = fmt::format("{} pool", sizeClassWords[sizeClass]);
        const auto& recorded = script().config.recorded;
        if (!recorded) return m_hasStreams ? fmt::format("{} of stream {}", name, stream) : name;
        const SegmentOwner& owner = recorded->owners[stream];
        if (owner.privatePool != PrivatePoolId{})
            name = fmt::format("private {} {}/{}", name, owner.privatePool[0], owner.privatePool[1]);
        return recorded->owners.size() > 1 ? fmt::format("{} of stream {:#x}", name, owner.stream.value_or(0)) : name;
    }

    std::string poolOf(const ScriptRequest& request) const {
        return poolName(request.stream, CachingRules::sizeClassOf(m_rules.rounded(*request.size)));
    }

    Bytes roomOnDevice(const HeapState& state) const {
        return std::max<Bytes>(script().config.capacity.value_or(maxBytes) - state.usage.reserved, 0);
    }

    std::string describeStart(const HeapState& state) const override {
        if (state.usage.reserved > 0)
            return fmt::format(
                "{} was reserved when the recording began. The first requests stand for the blocks that "
                "lay in it.",
                formatBytes(state.usage.reserved));
        return "Nothing is reserved yet. The allocator reserves segments from the device, and keeps them when their "
               "blocks are freed.";
    }

    StepDescription describeDecision(const HeapState& state, const Moment& moment) const override {
        switch (moment.kind) {
        case Moment::Kind::Found:
            return {fmt::format("{} The best fit in the {} is the free {}.", describeNeed(moment),
                                poolOf(requestOf(moment)), describeBlock(moment))};
        case Moment::Kind::Miss: return {describeMiss(state, moment)};
        case Moment::Kind::Denied: return {describeDenial(state, moment)};
        case Moment::Kind::Grow: return {describeGrowth(moment)};
        default: break;
        }
        if (m_segments[moment.segment].expandable)
            return {fmt::format("The free pages of the {} go back to the device.", describeBlock(moment))};
        return {fmt::format("Segment {} is wholly free, so its {} go back to the device.", moment.segment,
                            formatBytes(moment.length))};
    }

    std::string describeMiss(const HeapState& state, const Moment& miss) const {
        const std::string pool = poolOf(requestOf(miss));
        const bool isKeptBack = std::ranges::any_of(state.blocks, [&](const HeapBlock& block) {
            return !block.owner && block.length >= miss.part && groupOf(block.segment) == pool;
        });
        return fmt::format("{} No free block in the {} {}, so the allocator asks the device for more.",
                           describeNeed(miss), pool, isKeptBack ? "may serve it under max_split_size_mb" : "holds it");
    }

    std::string describeDenial(const HeapState& state, const Moment& denied) const {
        const Bytes left = roomOnDevice(state);
        const bool isLast = moments()[state.position].kind == Moment::Kind::Full;
        return fmt::format("The device has {} left, which is less than the {} that the allocator asks for. {}",
                           formatBytesBeside(left, denied.part), formatBytesBeside(denied.part, left),
                           isLast ? "There is nothing more to give back."
                                  : "The allocator gives back what it can from its cache, and tries again.");
    }

    std::string describeGrowth(const Moment& grown) const {
        const auto& segment = m_segments[grown.segment];
        if (segment.expandable)
            return fmt::format("Segment {} grows by {}, in pages of {}.", grown.segment, formatBytes(grown.length),
                               formatBytes(m_rules.pageOf(segment.sizeClass)));
        return fmt::format("The device gives {} as segment {}, which belongs to the {} from now on.",
                           formatBytes(grown.length), grown.segment, groupOf(grown.segment));
    }

    std::string whyNotSplit(const Moment& taken, Bytes rest) const override {
        if (taken.length - rest >= m_rules.maxSplitSize() && !m_rules.expands())
            return "a request of max_split_size_mb or more splits nothing";
        return rest < CachingRules::leastBlock ? "a rest under 512 B is not split off"
                                               : "the large pool splits off only a rest of more than 1 MiB";
    }

    CachingRules m_rules;
    bool m_hasStreams = false;
    std::vector<CachingAllocator::SegmentInfo> m_segments;
    std::map<std::uint32_t, std::string> m_poolNames;
};

constexpr std::array pytorchSettings{AllocatorSetting::Capacity, AllocatorSetting::Conf};

}  // namespace

constexpr AllocatorType pytorchType{
    .id = "pytorch",
    .title = "PyTorch",
    .summary = "The CUDA caching allocator: best fit within segments that it keeps from the device",
    .settings = pytorchSettings,
    .alignment = CachingRules::leastBlock,
    .leastUsefulCapacity = CachingRules::smallSegment,
    .validate =
        [](const AllocatorConfig& config) { return CachingRules::parse(config.conf).map([](const CachingRules&) {}); },
    .make = [](const AllocatorConfig& config, MomentLog* log) -> std::unique_ptr<Allocator> {
        return std::make_unique<CachingAllocator>(setupOf(config), log);
    },
    .run = makeRun<CachingRun>};

}  // namespace stowage
