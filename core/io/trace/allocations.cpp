#include "core/io/trace/allocations.h"

#include "core/base/byte_map.h"

#include <unordered_map>

namespace stowage::trace {
namespace {

class AllocationMatcher {
public:
    AllocationMatcher(Step lastStep, std::size_t expectedBlocks, MissingEvents& missing)
        : m_lastStep(lastStep), m_missing(missing) {
        m_blocks.reserve(expectedBlocks);
    }

    void add(const Event& event, Step step) {
        switch (event.kind) {
        case Event::Kind::Alloc: allocate(event, step); break;
        case Event::Kind::FreeRequest: requestFree(event, step); break;
        case Event::Kind::Free: completeFree(event, step); break;
        case Event::Kind::Label: addLabels(liveBlockOf(event), event); break;
        default: break;
        }
        m_previousStep = step;
    }

    std::vector<Allocation> finish(const RecordedDevice& device) {
        for (const Event& finalBlock : device.finalBlocks) {
            Allocation& block = liveBlockOf(finalBlock);
            if (!block.stack) block.stack = finalBlock.stack;
            m_latest[finalBlock.address].isLive = false;
        }
        // A block that is still marked as live is absent from the final state, if the trace has one.
        for (const auto& [address, latest] : m_latest) {
            Allocation& block = m_blocks[latest.index];
            if (latest.isLive && (block.freeRequested || !device.finalSegments.empty()))
                endWithoutFree(block, m_lastStep);
        }
        if (freesRepeatTheStackOfTheAllocation()) {
            for (Allocation& block : m_blocks) {
                if (!block.stack) block.stack = block.freeStack;
                block.freeStack.reset();
            }
        }
        return std::move(m_blocks);
    }

private:
    // The block that had an address most recently.
    struct Latest {
        std::size_t index = 0;
        bool isLive = false;
    };

    void allocate(const Event& event, Step step) {
        Latest& latest = m_latest[event.address];
        if (latest.isLive) endWithoutFree(m_blocks[latest.index], step - 1);
        latest = {m_blocks.size(), true};
        m_blocks.push_back({.event = &event, .life = {step, m_lastStep}, .stack = event.stack});
        addLabels(m_blocks.back(), event);
    }

    void requestFree(const Event& event, Step step) {
        Allocation& block = liveBlockOf(event);
        block.freeRequested = step;
        noteFreeingCall(block, event);
    }

    // A completion that had to wait has the stack of some later call, so the request's stack is preferred.
    void completeFree(const Event& event, Step step) {
        Allocation& block = liveBlockOf(event);
        block.life.last = step - 1;
        if (!block.freeRequested) noteFreeingCall(block, event);
        if (block.freeRequested == m_previousStep) block.freeRequested.reset();
        m_latest[event.address].isLive = false;
    }

    // Adds a block if the event is the first that mentions it.
    Allocation& liveBlockOf(const Event& event) {
        const auto [entry, isNewAddress] = m_latest.try_emplace(event.address);
        Latest& latest = entry->second;
        if (!latest.isLive) {
            m_missing.allocs += isNewAddress ? 0 : 1;
            latest = {m_blocks.size(), true};
            m_blocks.push_back({.life = {0, m_lastStep}, .allocMissing = true});
        }
        Allocation& block = m_blocks[latest.index];
        if (block.allocMissing) block.event = &event;
        return block;
    }

    void endWithoutFree(Allocation& block, Step latestEnd) {
        const std::optional<Step> request = std::exchange(block.freeRequested, std::nullopt);
        block.life.last = request ? *request - 1 : latestEnd;
        block.freeMissing = !request;
        ++(request ? m_missing.completions : m_missing.frees);
    }

    static void noteFreeingCall(Allocation& block, const Event& event) {
        block.freeStack = event.stack;
        addLabels(block, event, "when freed: ");
    }

    static void addLabels(Allocation& block, const Event& event, std::string_view prefix = "") {
        constexpr std::size_t maxLabels = 1000;
        if (!event.labels) return;
        for (const std::string& label : *event.labels) {
            if (std::ranges::find(block.labels, label) == block.labels.end())
                block.labels.push_back(std::string(prefix) + label);
        }
        if (block.labels.size() > maxLabels) reject("the limit for one block is {}", counted(maxLabels, "label"));
    }

    // With context="alloc", PyTorch writes the stack of a block's allocation into its frees as well.
    bool freesRepeatTheStackOfTheAllocation() const {
        const auto hasBoth = [](const Allocation& block) { return block.stack && block.freeStack; };
        const auto differs = [&](const Allocation& block) { return hasBoth(block) && block.stack != block.freeStack; };
        return std::ranges::any_of(m_blocks, hasBoth) && std::ranges::none_of(m_blocks, differs);
    }

    Step m_lastStep;
    Step m_previousStep = 0;
    MissingEvents& m_missing;
    std::vector<Allocation> m_blocks;
    std::unordered_map<std::uint64_t, Latest> m_latest;
};

// Calls `visit(block, other)` for each block, in order, with the lifetime of each block that last had some of its
// bytes.
template <class Visit>
void forEachPreviousOccupant(std::span<Allocation* const> blocks, Visit visit) {
    ByteMap<Lifetime> occupants;
    for (Allocation* block : blocks) {
        const Bytes end = block->offset + block->event->size;
        for (const auto& [offset, range] : occupants.within(block->offset, end)) visit(*block, range.content);
        occupants.assign(block->offset, end, block->life);
    }
}

}  // namespace

std::vector<Allocation> matchAllocations(const RecordedDevice& device, std::span<const Event> events,
                                         std::span<const Step> steps, MissingEvents& missing,
                                         const std::function<void()>& onEvent) {
    AllocationMatcher matcher(std::ssize(events), steps.size() / 2 + device.finalBlocks.size(), missing);
    for (const Step step : steps) {
        onEvent();
        matcher.add(events[step - 1], step);
    }
    return matcher.finish(device);
}

void shortenOverlappingBlocks(std::span<Allocation> allocations) {
    std::vector<Allocation*> blocks;
    for (Allocation& block : allocations) {
        if (block.event->size > 0) blocks.push_back(&block);
    }
    std::ranges::stable_sort(blocks, {}, [](const Allocation* block) { return -block->life.first; });
    forEachPreviousOccupant(blocks, [](Allocation& block, Lifetime later) {
        if (block.freeMissing && later.first > block.life.first)
            block.life.last = std::min(block.life.last, later.first - 1);
    });
    std::ranges::stable_sort(blocks, {}, [](const Allocation* block) { return block->life.last; });
    forEachPreviousOccupant(blocks, [](Allocation& block, Lifetime earlier) {
        if (block.allocMissing && earlier.last < block.life.last)
            block.life.first = std::max(block.life.first, earlier.last + 1);
    });
}

}  // namespace stowage::trace
