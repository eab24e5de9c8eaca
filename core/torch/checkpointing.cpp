#include "core/torch/checkpointing.h"

#include "core/base/typed_number.h"

#include <ranges>

namespace stowage {
namespace {

class Checkpointer {
public:
    explicit Checkpointer(const RecordedRun& run) : m_run(run) {}

    void add(const ModuleCall& call) {
        if (m_run.failureFrom(call.steps.first) == call.steps.last) return;
        std::vector<TensorId> saved;
        bool hasUnsavedResult = false;
        for (const TensorId block : m_run.allocatedIn(call.steps)) {
            if (m_run.stepsOf(block).last < call.steps.last) continue;
            if (isSaved(block, call)) {
                saved.push_back(block);
            } else if (m_run.isFreed(block)) {
                hasUnsavedResult = true;
            }
        }
        if (saved.empty()) return;
        keepInput(call, m_run.stepsOf(std::ranges::max(saved, {}, lastStepOf())).last);
        if (!hasUnsavedResult) std::erase(saved, resultAmong(saved));
        if (saved.empty()) return;

        const Step neededAgain = m_run.stepsOf(std::ranges::min(saved, {}, lastStepOf())).last;
        for (const TensorId block : saved) {
            m_changes.newLastSteps.emplace_back(block, call.steps.last);
            if (m_run.isFreedIn(block, Phase::Backward) && neededAgain > call.steps.last)
                m_changes.recomputed.emplace_back(block, Lifetime{neededAgain, m_run.stepsOf(block).last});
        }
    }

    Checkpointing take() { return std::move(m_changes); }

private:
    std::function<Step(TensorId)> lastStepOf() const {
        return [this](TensorId block) { return m_run.stepsOf(block).last; };
    }

    // If the run failed before the backward pass had freed the block, it is enough that the block was still there.
    bool isSaved(TensorId block, const ModuleCall& call) const {
        if (m_run[block].category != MemoryCategory::Activations) return false;
        if (m_run.isFreedIn(block, Phase::Backward)) return true;
        const auto failure = m_run.failureFrom(call.steps.last);
        const PhaseSpan* failedIn = failure ? phaseAt(m_run.trace(), *failure) : nullptr;
        const bool isThisIteration =
            failedIn == call.pass || (failedIn == call.pass + 1 && failedIn->phase == Phase::Backward);
        return isThisIteration && m_run.stepsOf(block).last >= *failure;
    }

    // The backward pass frees a module's result before all else of that module. If it never got there, the result is
    // taken to be the last block that is not merely a statistic, such as the mean of a normalisation.
    TensorId resultAmong(std::span<const TensorId> saved) const {
        const TensorId freedFirst = std::ranges::min(saved, {}, lastStepOf());
        if (m_run.isFreedIn(freedFirst, Phase::Backward)) return freedFirst;
        const auto bytesOf = [this](TensorId block) { return m_run[block].size.value_or(0); };
        const Bytes least = bytesOf(std::ranges::max(saved, {}, bytesOf)) / 64;
        return *std::ranges::find_if(std::views::reverse(saved),
                                     [&](TensorId block) { return bytesOf(block) >= least; });
    }

    // An input that no operator saved is freed when the call returns. A checkpoint keeps it, to start from it again.
    void keepInput(const ModuleCall& call, Step until) {
        constexpr std::size_t mostSearched = 64;
        const auto earlier = m_run.allocatedIn({call.pass->steps.first, call.steps.first - 1});
        for (const TensorId block : std::views::reverse(earlier) | std::views::take(mostSearched)) {
            if (!call.steps.contains(m_run.stepsOf(block).last)) continue;
            m_changes.newLastSteps.emplace_back(block, std::min(until, m_run.lastStep()));
            return;
        }
    }

    const RecordedRun& m_run;
    Checkpointing m_changes;
};

Error unknownKind(std::string_view kind, const ModuleCalls& calls) {
    if (calls.empty())
        return {"the trace shows no calls of modules; record it with Python's call stacks, as by with_stack=True"};
    const auto names = std::views::keys(calls);
    return fail("the run calls no module {}, only {}", inQuotes(kind),
                listedInQuotes(std::vector(names.begin(), names.end()), 30))
        .value();
}

// Adds the calls that one entry of Options::checkpoint stands for.
Status chooseCalls(std::string_view entry, const ModuleCalls& calls, std::vector<ModuleCall>& chosen) {
    const std::size_t equals = entry.find('=');
    const std::string_view kind = trimmed(entry.substr(0, equals));
    const auto most =
        equals == std::string_view::npos ? Result<std::int64_t>(maxStep) : parseWholeNumber(entry.substr(equals + 1));
    if (!most || *most < 1) return fail("{} is not of the form CLASS or CLASS=N", inQuotes(entry));
    const auto found = calls.find(kind);
    if (found == calls.end()) return fail(unknownKind(kind, calls));
    std::map<const PhaseSpan*, std::int64_t> counts;
    std::ranges::copy_if(found->second, std::back_inserter(chosen),
                         [&](const ModuleCall& call) { return ++counts[call.pass] <= *most; });
    return {};
}

}  // namespace

Result<Checkpointing> checkpointingOf(const Document& document) {
    if (document.trace->devices.empty()) return fail("checkpoint: this needs a PyTorch trace");
    const RecordedRun run(document);
    const ModuleCalls calls = findModuleCalls(run);
    std::vector<ModuleCall> chosen;
    for (const std::string& entry : document.options.checkpoint) {
        if (const Status added = chooseCalls(entry, calls, chosen); !added)
            return fail(added.error().within("checkpoint"));
    }
    // Of nested checkpoints, only the outermost counts.
    std::ranges::sort(chosen, {}, [](const ModuleCall& call) { return std::pair(call.steps.first, -call.steps.last); });
    Checkpointer checkpointer(run);
    for (Step covered = -1; const ModuleCall& call : chosen) {
        if (call.steps.first <= covered) continue;
        covered = call.steps.last;
        checkpointer.add(call);
    }
    return checkpointer.take();
}

std::size_t mostCallsInPass(std::span<const ModuleCall> calls) {
    std::map<const PhaseSpan*, std::size_t> counts;
    std::size_t most = 0;
    for (const ModuleCall& call : calls) most = std::max(most, ++counts[call.pass]);
    return most;
}

}  // namespace stowage
