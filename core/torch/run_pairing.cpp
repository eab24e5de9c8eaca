#include "core/torch/run_pairing.h"

#include "core/model/sizing.h"
#include "core/torch/frames.h"
#include "core/torch/recorded_run.h"

#include <fmt/format.h>

namespace stowage {
namespace {

// Gives equal numbers to equal call stacks of any traces. It ignores folders, and the addresses and counters in names.
class StackNumbers {
public:
    IdVector<StackId, std::size_t> of(const Trace& trace) {
        IdVector<FrameId, std::size_t> frames;
        for (const Frame& frame : trace.frames) {
            const std::size_t end = std::min(frame.function.find(" at 0x"), frame.function.find('#'));
            const auto key = std::pair(std::string(fileNameOf(frame)), frame.function.substr(0, end));
            frames.append(m_frames.try_emplace(key, m_frames.size()).first->second);
        }
        IdVector<StackId, std::size_t> stacks;
        for (const CallStack& stack : trace.stacks) {
            std::vector<std::size_t> key;
            for (const FrameId frame : stack) {
                if (originOf(trace.frames[frame]) != FrameOrigin::Native) key.push_back(frames[frame]);
            }
            stacks.append(m_stacks.try_emplace(std::move(key), m_stacks.size() + 1).first->second);
        }
        return stacks;
    }

private:
    std::map<std::pair<std::string, std::string>, std::size_t> m_frames;
    std::map<std::vector<std::size_t>, std::size_t> m_stacks;
};

// A run's blocks in an order that does not depend on their addresses, up to the failure if the run ended in one.
class RunSide {
public:
    RunSide(const Document& document, StackNumbers& numbers) : run(document), m_stacks(numbers.of(*document.trace)) {
        for (auto next = run.failureFrom(0); next; next = run.failureFrom(*next + 1)) m_failure = next;
        // A program that goes on after a failure has recovered from it, as cuDNN does by choosing another kernel.
        const auto isLater = [this](const PhaseSpan& span) { return span.steps.first > *m_failure; };
        if (m_failure && std::ranges::any_of(run.trace().phases, isLater)) m_failure.reset();
        const auto older = run.allocatedIn({0, 0});
        const auto newer = run.allocatedIn({1, m_failure.value_or(maxStep)});
        for (const TensorId block : newer) m_allocationSteps.push_back(run.stepsOf(block).first);
        blocks.assign(older.begin(), older.end());
        std::ranges::stable_sort(blocks, {}, [this](TensorId block) {
            return std::tuple(run[block].pool, allocationsBeforeFree(block), run[block].size);
        });
        blocks.insert(blocks.end(), newer.begin(), newer.end());
    }

    bool hasFailed() const { return m_failure.has_value(); }
    std::size_t allocations() const { return m_allocationSteps.size(); }
    std::size_t stackOf(TensorId block) const {
        const TensorDetails& details = *run[block].details;
        return details.stack && !details.olderThanTrace ? m_stacks[*details.stack] : 0;
    }
    const std::string& deviceOf(TensorId block) const { return run.document().pools[run[block].pool]; }

    // The program's own free counts, since the wait for other streams depends on timing.
    std::size_t allocationsBeforeFree(TensorId block) const {
        const Step freed = run[block].freeRequested.value_or(run.stepsOf(block).last);
        return std::ranges::upper_bound(m_allocationSteps, freed) - m_allocationSteps.begin();
    }

    std::string describe(std::size_t position) const {
        if (position >= blocks.size()) return "has ended";
        const Tensor& block = run[blocks[position]];
        const std::string& op = block.details->opType;
        if (block.details->olderThanTrace)
            return fmt::format("has {} from before the trace", formatBytes(block.size.value_or(0)));
        return fmt::format("allocates {} in {}{} at step {}", formatBytes(block.size.value_or(0)),
                           inQuotes(block.details->source), op.empty() ? "" : fmt::format(" ({})", printable(op)),
                           block.first.value_or(0));
    }

    RecordedRun run;
    std::vector<TensorId> blocks;

private:
    IdVector<StackId, std::size_t> m_stacks;
    std::optional<Step> m_failure;
    std::vector<Step> m_allocationSteps;
};

// Returns how many blocks correspond.
Result<std::size_t> align(const RunSide& first, const RunSide& second) {
    const bool isPartial = first.hasFailed() || second.hasFailed();
    const std::size_t common = std::min(first.blocks.size(), second.blocks.size());
    const auto mismatchAt = [&](std::size_t position) {
        return fail("the runs differ in more than sizes: after {} alike, the first {}, and the second {}",
                    counted(position, "block"), first.describe(position), second.describe(position));
    };
    for (std::size_t position = 0; position < common; ++position) {
        const TensorId one = first.blocks[position];
        const TensorId other = second.blocks[position];
        if (first.stackOf(one) != second.stackOf(other) || first.deviceOf(one) != second.deviceOf(other) ||
            first.run[one].details->olderThanTrace != second.run[other].details->olderThanTrace)
            return mismatchAt(position);
    }
    if (!isPartial && first.blocks.size() != second.blocks.size()) return mismatchAt(common);
    const std::size_t horizon = std::min(first.allocations(), second.allocations());
    for (std::size_t position = 0; position < common; ++position) {
        if (std::min(first.allocationsBeforeFree(first.blocks[position]), horizon) !=
            std::min(second.allocationsBeforeFree(second.blocks[position]), horizon))
            return fail(
                "the runs differ in more than sizes: the first {}, and frees it at another point than the second",
                first.describe(position));
    }
    return common;
}

bool dependsOnModelAlone(const RecordedRun& run, TensorId block) {
    const PhaseSpan* span = phaseAt(run.trace(), run.stepsOf(block).first);
    return run[block].category <= MemoryCategory::Gradients || (span && span->phase == Phase::Optimizer);
}

// Returns each block's size in the other run. A block that the other run never reached grows like a matched block of
// its size, or else in proportion, unless it depends on the model alone.
std::vector<Bytes> sizesInOther(const RunSide& base, const RunSide& other, std::size_t matched, const RunPair& pair) {
    std::vector<Bytes> sizes;
    std::map<Bytes, Bytes> growth;
    for (const TensorId block : base.blocks) {
        const Bytes size = base.run[block].size.value_or(0);
        if (sizes.size() < matched) {
            sizes.push_back(other.run[other.blocks[sizes.size()]].size.value_or(0));
            if (sizes.back() != size) growth.emplace(size, sizes.back());
        } else if (dependsOnModelAlone(base.run, block)) {
            sizes.push_back(size);
        } else {
            sizes.push_back(growth.contains(size) ? growth.at(size)
                                                  : sizeAt({.values = {0, pair.values[0]}}, {0, size}, pair.values[1]));
        }
    }
    return sizes;
}

void setSizesInRuns(Document& document, std::span<const TensorId> blocks, std::span<const Bytes> otherSizes) {
    std::map<std::tuple<const TensorDetails*, Bytes, Bytes>, Sparse<TensorDetails>> shared;
    const Document before = document;  // This keeps the details alive whose addresses are the keys.
    for (std::size_t position = 0; position < blocks.size(); ++position) {
        const Tensor& block = before.tensors[blocks[position]];
        const std::array sizes{block.size.value_or(0), otherSizes[position]};
        if (sizes[0] == sizes[1]) continue;
        const auto [entry, isNew] = shared.try_emplace({&*block.details, sizes[0], sizes[1]}, block.details);
        if (isNew) entry->second.set(&TensorDetails::sizesInRuns, sizes);
        document.tensors.edit(blocks[position]).details = entry->second;
    }
}

// On the CPU, the profiler's total also counts blocks that earlier profiles saw allocated but never saw freed. Where
// two runs disagree on it, it therefore says nothing of the program.
Trace pairedTrace(Trace trace, const Trace& other, RunPair pair) {
    trace.pair = std::move(pair);
    for (TracedDevice& device : trace.devices) {
        const TracedDevice* twin = findDevice(other, device.pool);
        if (!twin || twin->unseen == device.unseen) continue;
        device.unseen = device.pool == defaultPoolName ? 0 : std::max(device.unseen, twin->unseen);
    }
    return trace;
}

Status checkPairing(const Document& first, const Document& second, const RunPair& pair) {
    if (first.trace->devices.empty() || second.trace->devices.empty()) return fail("both files must be PyTorch traces");
    if (first.trace->pair || second.trace->pair) return fail("a file that already joins two runs cannot take another");
    if (pair.values[0] == pair.values[1])
        return fail("the two runs need different values of {}", inQuotes(pair.dimension));
    return {};
}

}  // namespace

Result<Document> pairRuns(const Document& first, const Document& second, RunPair pair) {
    if (const Status usable = checkPairing(first, second, pair); !usable) return fail(usable.error());
    StackNumbers numbers;
    const RunSide one(first, numbers);
    const RunSide other(second, numbers);
    const auto matched = align(one, other);
    if (!matched) return fail(matched.error());

    Options options = first.options;
    options.dims[pair.dimension] = std::to_string(pair.values[0]);
    // The run that got further supplies the events.
    const bool isSwapped = one.hasFailed() && (!other.hasFailed() || other.blocks.size() > one.blocks.size());
    if (isSwapped) std::swap(pair.values[0], pair.values[1]);
    const RunSide& base = isSwapped ? other : one;
    const RunSide& rest = isSwapped ? one : other;
    pair.isExtrapolated = *matched < base.blocks.size();

    Document paired = base.run.document();
    setSizesInRuns(paired, base.blocks, sizesInOther(base, rest, *matched, pair));
    if (!paired.tensors.any([](const Tensor& block) { return block.details->sizesInRuns.has_value(); }))
        return fail("every block has the same size in both runs, so none depends on {}", inQuotes(pair.dimension));
    paired.name = first.name;
    paired.path = first.path;
    paired.dimensions = {pair.dimension};
    paired.options.dims = {{pair.dimension, std::to_string(pair.values[0])}};
    paired.trace = pairedTrace(*paired.trace, rest.run.trace(), std::move(pair));
    if (std::ranges::none_of(paired.trace->devices, &TracedDevice::unseen) && paired.pools.size() == 1)
        paired.excludes.clear();
    return resizingFor(paired, std::move(options)).map([&](Resizing resizing) {
        applyEdit(paired, std::move(resizing.edit));
        return std::move(paired);
    });
}

}  // namespace stowage
