// First, next, best and worst fit, as textbooks teach them: no rounding, no headers, and memory that is given as holes.
#include "core/alloc/heap_allocator.h"
#include "core/alloc/heap_run.h"
#include "core/alloc/hole_tree.h"

#include <tuple>

namespace stowage {
namespace {

enum class Fit : std::uint8_t { First, Next, Best, Worst };

class FitAllocator final : public HeapAllocator {
public:
    FitAllocator(Fit rule, const AllocatorConfig& config, MomentLog* log) : HeapAllocator(log), m_rule(rule) {
        for (const Bytes hole : config.holes) index(addSegment(hole));
        if (config.holes.empty()) index(addSegment(*config.capacity));
    }

    std::optional<Place> allocate(Bytes size, std::uint64_t /*stream*/) override {
        const std::optional<BlockRef> hole = search(size);
        if (!hole) return std::nullopt;
        claim(*hole, size);
        const Place place = take(*hole, size);
        m_rover = {place.segment, place.address + size};
        return place;
    }

private:
    std::optional<BlockRef> search(Bytes size) const {
        if (m_rule == Fit::Best) {
            const auto tightest = m_bySize.lower_bound({size, {}, 0});
            return tightest == m_bySize.end() ? std::nullopt : std::optional(std::get<BlockRef>(*tightest));
        }
        if (m_rule == Fit::Worst) return m_byAddress.firstFit(std::max(size, m_byAddress.largest()));
        const auto pastRover = m_rule == Fit::Next ? m_byAddress.firstFit(size, m_rover) : std::nullopt;
        return pastRover ? pastRover : m_byAddress.firstFit(size);
    }

    HoleTree::Key keyOf(BlockRef block) const { return {at(block).segment, at(block).address + at(block).size}; }

    void index(BlockRef block) override {
        if (m_rule == Fit::Best) {
            m_bySize.emplace(at(block).size, keyOf(block), block);
        } else {
            m_byAddress.insert(keyOf(block), at(block).size, block);
        }
    }

    void unindex(BlockRef block) override {
        if (m_rule == Fit::Best) {
            m_bySize.erase({at(block).size, keyOf(block), block});
        } else {
            m_byAddress.erase(keyOf(block));
        }
    }

    Fit m_rule;
    std::set<std::tuple<Bytes, HoleTree::Key, BlockRef>> m_bySize;  // Best fit uses this, and the others the tree.
    HoleTree m_byAddress;
    HoleTree::Key m_rover;  // The end of the last allocation.
};

class FitRun final : public HeapRun {
public:
    FitRun(Fit rule, Script toRun, const std::stop_token& stop) : HeapRun(std::move(toRun)), m_rule(rule) {
        play(stop);
    }

    std::string whyFull(const HeapState& state, const ScriptRequest& request) const override {
        const auto [reserved, free, largest, wasted] = state.usage;
        const Bytes size = *request.size;
        if (size > free)
            return fmt::format("it needs {}, and only {} is free", formatBytesBeside(size, free),
                               formatBytesBeside(free, size));
        return fmt::format("{} is free in {}, but it needs {} in one piece and the largest hole is {}",
                           formatBytes(free), counted(holesOf(state).size(), "hole"), formatBytesBeside(size, largest),
                           formatBytesBeside(largest, size));
    }

    FreeIndex freeIndexOf(const HeapState& state) const override {
        if (m_rule == Fit::First) return {"Holes", {{"by address", holesOf(state)}}};
        if (m_rule == Fit::Next) return {"Holes", {{"from the rover", holesFromRover(state)}}, roverAt(state)};
        std::vector<HeapBlock> holes = freeBlocksBySize(state);
        if (m_rule == Fit::Worst) std::ranges::stable_sort(holes, std::greater{}, &HeapBlock::length);
        return {"Holes", {{m_rule == Fit::Best ? "smallest first" : "largest first", std::move(holes)}}};
    }

private:
    static std::vector<HeapBlock> holesOf(const HeapState& state) {
        std::vector<HeapBlock> holes = state.blocks;
        std::erase_if(holes, [](const HeapBlock& block) { return block.owner.has_value(); });
        return holes;
    }

    Place roverAt(const HeapState& state) const {
        for (std::size_t position = state.position; position > 0; --position) {
            const Moment& moment = *momentBefore(position);
            if (moment.kind == Moment::Kind::Take) return {moment.address + moment.length, moment.segment};
        }
        return {};
    }

    static bool endsBefore(const HeapBlock& hole, const Place& rover) {
        return std::pair(hole.segment, hole.address + hole.length) <= std::pair(rover.segment, rover.address);
    }

    std::vector<HeapBlock> holesFromRover(const HeapState& state) const {
        std::vector<HeapBlock> holes = holesOf(state);
        const Place rover = roverAt(state);
        std::ranges::stable_partition(holes, [&](const HeapBlock& hole) { return !endsBefore(hole, rover); });
        return holes;
    }

    std::string describeStart(const HeapState& state) const override {
        return fmt::format("{} is free, in {}. {}.", formatBytes(state.usage.free),
                           counted(state.blocks.size(), "hole"), script().config.type->summary);
    }

    StepDescription describeDecision(const HeapState& state, const Moment& found) const override {
        const HeapBlock chosen{.address = found.address, .length = found.length, .segment = found.segment};
        const std::string need = describeNeed(found);
        const std::string hole = describeBlock(found, "hole");
        if (m_rule == Fit::Best) return {fmt::format("{} The smallest hole that holds it is the {}.", need, hole)};
        if (m_rule == Fit::Worst) return {fmt::format("{} The largest hole is the {}.", need, hole)};
        const std::vector<HeapBlock> holes = m_rule == Fit::Next ? holesFromRover(state) : holesOf(state);
        const auto passed = static_cast<std::size_t>(std::ranges::find(holes, chosen) - holes.begin());
        std::string way = m_rule == Fit::Next ? "From the rover, the search " : "From the lowest address, the search ";
        if (m_rule == Fit::Next && endsBefore(chosen, roverAt(state)))
            way += passed > 0 ? "wraps around, " : "wraps around and ";
        if (passed > 0)
            way += fmt::format("passes {} too small, and ",
                               passed == 1 ? "1 hole that is" : counted(passed, "hole") + " that are");
        return {fmt::format("{} {}stops at the {}.", need, way, hole)};
    }

    Fit m_rule;
};

constexpr std::array fitSettings{AllocatorSetting::Holes};

template <Fit rule>
constexpr AllocatorType fitType(std::string_view id, std::string_view title, std::string_view summary) {
    return {.id = id,
            .title = title,
            .summary = summary,
            .settings = fitSettings,
            .validate = [](const AllocatorConfig& config) -> Status {
                if (!capacityOf(config)) return fail("it needs 'holes' or a 'capacity'");
                return {};
            },
            .make = [](const AllocatorConfig& config, MomentLog* log) -> std::unique_ptr<Allocator> {
                return std::make_unique<FitAllocator>(rule, config, log);
            },
            .run = [](Script script, const std::stop_token& stop) -> RunPtr {
                return std::make_shared<const FitRun>(rule, std::move(script), stop);
            }};
}

}  // namespace

constexpr AllocatorType firstFitType =
    fitType<Fit::First>("first-fit", "First fit", "A request takes the lowest hole that holds it");
constexpr AllocatorType nextFitType = fitType<Fit::Next>(
    "next-fit", "Next fit", "A request takes the next hole that holds it, from the rover where the last one ended");
constexpr AllocatorType bestFitType =
    fitType<Fit::Best>("best-fit", "Best fit", "A request takes the smallest hole that holds it");
constexpr AllocatorType worstFitType =
    fitType<Fit::Worst>("worst-fit", "Worst fit", "A request takes the largest hole");

}  // namespace stowage
