// Best fit with coalescing, the device allocator of TensorFlow and XLA (xla/tsl/framework/bfc_allocator.cc). It calls
// segments regions. Its bins are ranges of one order by size, so a single ordered set makes the same choices.
#include "core/alloc/heap_allocator.h"
#include "core/alloc/heap_run.h"

#include <bit>
#include <tuple>

namespace stowage {
namespace {

constexpr Bytes bfcGranule = 256;
constexpr Bytes bfcFirstRegion = Bytes{2} << 20;
constexpr Bytes bfcMostWaste = Bytes{128} << 20;

int bfcBinOf(Bytes size) {
    constexpr int lastBin = 20;
    return std::min(static_cast<int>(std::bit_width(static_cast<std::uint64_t>(size / bfcGranule))) - 1, lastBin);
}

Bytes bfcRoomLeft(const AllocatorConfig& config, Bytes reserved) {
    return (config.capacity.value_or(maxBytes - 1) - reserved) / bfcGranule * bfcGranule;
}

class BfcAllocator final : public HeapAllocator {
public:
    BfcAllocator(const AllocatorConfig& config, MomentLog* log) : HeapAllocator(log), m_config(config) {
        const Bytes capacity = config.capacity.value_or(bfcFirstRegion);
        m_nextRegion = alignUp(config.allowGrowth ? std::min(capacity, bfcFirstRegion) : capacity, bfcGranule);
    }

    std::optional<Place> allocate(Bytes request, std::uint64_t /*stream*/) override {
        const Bytes size = alignUp(request, bfcGranule);
        BlockRef block = noBlock;
        if (const auto tightest = m_free.lower_bound({size, 0, 0, 0}); tightest != m_free.end()) {
            block = std::get<3>(*tightest);
            claim(block, size);
        } else {
            record({.kind = Moment::Kind::Miss, .part = size});
            if (size > bfcRoomLeft(m_config, reserved())) return std::nullopt;
            block = addRegion(size);
        }
        const Bytes rest = at(block).size - size;
        return take(block, rest >= size || rest >= bfcMostWaste ? size : at(block).size);
    }

private:
    // Regions double until the request fits, or else once after each region.
    BlockRef addRegion(Bytes size) {
        const auto doubled = [](Bytes bytes) { return std::min(bytes, maxBytes / 2) * 2; };
        const bool isLargeEnough = size <= m_nextRegion;
        while (size > m_nextRegion) m_nextRegion = doubled(m_nextRegion);
        const BlockRef region = addSegment(std::min(m_nextRegion, bfcRoomLeft(m_config, reserved())));
        if (isLargeEnough) m_nextRegion = doubled(m_nextRegion);
        return region;
    }

    using Key = std::tuple<Bytes, std::uint32_t, Bytes, BlockRef>;

    Key keyOf(BlockRef block) const { return {at(block).size, at(block).segment, at(block).address, block}; }
    void index(BlockRef block) override { m_free.insert(keyOf(block)); }
    void unindex(BlockRef block) override { m_free.erase(keyOf(block)); }

    AllocatorConfig m_config;
    Bytes m_nextRegion = 0;
    std::set<Key> m_free;
};

class BfcRun final : public HeapRun {
public:
    BfcRun(Script toRun, const std::stop_token& stop) : HeapRun(std::move(toRun)) { play(stop); }

    std::string whyFull(const HeapState& state, const ScriptRequest& request) const override {
        const auto [reserved, free, largest, wasted] = state.usage;
        const Bytes size = alignUp(*request.size, bfcGranule);
        return fmt::format(
            "it needs {} in one piece; {} is free, the largest free block is {}, and {} of the capacity is "
            "left for a new region",
            formatBytesBeside(size, largest), formatBytes(free), formatBytesBeside(largest, size),
            formatBytesBeside(bfcRoomLeft(script().config, reserved), size));
    }

    FreeIndex freeIndexOf(const HeapState& state) const override {
        std::map<int, FreeIndex::Row> bins;
        for (const HeapBlock& block : freeBlocksBySize(state)) bins[bfcBinOf(block.length)].blocks.push_back(block);
        if (const auto length = lengthSought(state)) bins[bfcBinOf(*length)].isSearched = true;
        FreeIndex index{"Bins"};
        for (auto& [number, bin] : bins) {
            bin.label = fmt::format("{}: from {}", number, formatBytes(bfcGranule << number));
            index.rows.push_back(std::move(bin));
        }
        return index;
    }

private:
    std::string describeStart(const HeapState& /*state*/) const override {
        return script().config.allowGrowth
                   ? "Nothing is reserved yet. Regions start at 2 MiB and double, and none is ever given back."
                   : "Nothing is reserved yet. The first request reserves the whole capacity as one region.";
    }

    StepDescription describeDecision(const HeapState& /*state*/, const Moment& moment) const override {
        if (moment.kind == Moment::Kind::Grow)
            return {fmt::format("The allocator reserves a new region of {}, as segment {}.", formatBytes(moment.length),
                                moment.segment)};
        const std::string need = describeNeed(moment);
        if (moment.kind == Moment::Kind::Miss)
            return {fmt::format("{} No free block from bin {} up holds it.", need, bfcBinOf(moment.part))};
        return {fmt::format("{} From bin {} up, the smallest free block that holds it is the {}, in bin {}.", need,
                            bfcBinOf(moment.part), describeBlock(moment), bfcBinOf(moment.length))};
    }

    std::string whyNotSplit(const Moment& /*taken*/, Bytes /*rest*/) const override {
        return "a rest is split off only if it is as large as the request, or 128 MiB";
    }
};

constexpr std::array bfcSettings{AllocatorSetting::Capacity, AllocatorSetting::AllowGrowth};

}  // namespace

constexpr AllocatorType bfcType{.id = "bfc",
                                .title = "BFC",
                                .summary = "Best fit with coalescing, as in TensorFlow and XLA",
                                .settings = bfcSettings,
                                .alignment = bfcGranule,
                                .validate = [](const AllocatorConfig& config) -> Status {
                                    if (!config.capacity && !config.allowGrowth)
                                        return fail("it needs a 'capacity', or 'allow_growth'");
                                    return {};
                                },
                                .make = makeAllocator<BfcAllocator>,
                                .run = makeRun<BfcRun>};

}  // namespace stowage
