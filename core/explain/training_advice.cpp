#include "core/explain/training_advice.h"

#include "core/lower/grouping.h"
#include "core/torch/checkpointing.h"
#include "core/torch/code_fixes.h"
#include "core/trace/allocator_state.h"
#include "core/verify/verdict.h"

#include <numeric>
#include <ranges>

namespace stowage {
namespace {

class TrainingAdviser {
public:
    TrainingAdviser(const Problem& problem, std::stop_token stop)
        : m_problem(problem), m_document(problem.document), m_stop(std::move(stop)) {}

    Advice run() {
        tryCheckpoints();
        const std::vector<CodeFix> fixes = codeFixesFor(m_document);
        for (const CodeFix& fix : fixes) {
            if (!fix.isForInference) tryFix(fix);
        }
        std::ranges::stable_sort(m_advice.fixes, {}, &Suggestion::total);
        // A run that failed in its first forward pass may well be training, so these come last.
        for (const CodeFix& fix : fixes) {
            if (fix.isForInference) tryFix(fix);
        }
        return std::move(m_advice);
    }

private:
    // Blocks that live longer than they did would collide at their recorded addresses.
    static Options withStaticPlan(Options options) {
        if (options.planner.value_or(std::string(recordedPlanner().id)) == recordedPlanner().id)
            options.planner = defaultPlanner().id;
        return options;
    }

    Result<Problem> problemAfter(const Edit& edit) const {
        if (m_stop.stop_requested()) return cancelled();
        Document document = m_document;
        applyEdit(document, edit);
        return buildProblem(std::move(document));
    }

    Edit checkpointing(const std::string& entry) const {
        Edit edit{.options = m_document.options};
        edit.options->checkpoint.insert(entry);
        return edit;
    }

    static bool fitsCapacity(const Result<Problem>& problem) {
        const auto budget = problem ? liveBudgetOf(*problem) : std::nullopt;
        return budget && budget->spare() >= 0;
    }

    void record(Suggestion suggestion, const Problem& changed) {
        const Bytes gain = m_problem.live.peak - changed.live.peak;
        suggestion.total = changed.live.peak;
        if (!isWorthwhile(gain, m_problem.live.peak)) {
            m_advice.ruledOut.push_back({.title = suggestion.title,
                                         .detail = "It lowers the peak by less than 1%.",
                                         .total = m_problem.live.peak});
            return;
        }
        suggestion.saving = gain;
        if (const auto failures = failuresOf(m_problem); !failures.empty()) {
            const OutOfMemory& request = *failures.front().request;
            suggestion.detail += fmt::format(
                " It frees {} where a request for {} failed.",
                formatBytes(std::max<Bytes>(m_problem.live.at(request.step) - changed.live.at(request.step), 0)),
                formatBytes(request.size));
        }
        if (ranOutOfMemory(m_problem))
            suggestion.estimateBecause = "the run ended early, and its later steps may need more";
        if (suggestion.estimateBecause.empty() && m_problem.capabilities.isPrediction)
            suggestion.estimateBecause = "it starts from a predicted run";
        m_advice.fixes.push_back(std::move(suggestion));
    }

    void tryFix(const CodeFix& fix) {
        Suggestion suggestion{.title = fix.title,
                              .detail = fix.detail,
                              .edit = fix.edit,
                              .estimateBecause = fix.estimateBecause,
                              .code = fix.code};
        suggestion.edit.options = withStaticPlan(m_document.options);
        if (const auto changed = problemAfter(suggestion.edit)) record(std::move(suggestion), *changed);
    }

    // Returns the kinds of module that keep the most bytes of activations.
    std::vector<std::pair<std::string, std::size_t>> candidateKinds() const {
        constexpr std::size_t mostKinds = 8;
        const RecordedRun run(m_document);
        std::multimap<double, std::pair<std::string, std::size_t>, std::greater<>> kinds;
        for (const auto& [kind, calls] : findModuleCalls(run)) {
            const auto isChosen = [&kind](const std::string& entry) {
                return entry.substr(0, entry.find('=')) == kind;
            };
            double bytes = 0;
            for (const ModuleCall& call : calls) {
                for (const TensorId block : run.allocatedIn(call.steps))
                    bytes += run[block].category == MemoryCategory::Activations
                                 ? static_cast<double>(run[block].size.value_or(0))
                                 : 0;
            }
            if (bytes > 0 && std::ranges::none_of(m_document.options.checkpoint, isChosen))
                kinds.emplace(bytes, std::pair(kind, mostCallsInPass(calls)));
        }
        std::vector<std::pair<std::string, std::size_t>> best;
        std::ranges::copy(kinds | std::views::values | std::views::take(mostKinds), std::back_inserter(best));
        return best;
    }

    // Says how many of the calls must be checkpointed for the live blocks to fit. That takes the first ones, since the
    // last module's activations are made again at once.
    std::string describeSufficient(const std::string& kind, std::size_t calls, const Result<Problem>& withAll) const {
        const auto budget = liveBudgetOf(m_problem);
        if (!budget || budget->spare() >= 0 || ranOutOfMemory(m_problem)) return {};
        if (!fitsCapacity(withAll)) return " That alone is not enough for the capacity.";
        const auto fallsShort = [&](std::size_t count) {
            return !fitsCapacity(problemAfter(checkpointing(fmt::format("{}={}", kind, count))));
        };
        std::vector<std::size_t> counts(calls);
        std::iota(counts.begin(), counts.end(), 1);
        const std::size_t least = *std::partition_point(counts.begin(), counts.end() - 1, fallsShort);
        if (least == calls) return " The capacity needs all of them.";
        return fmt::format(" For the capacity, {0} would do ({1}={0}).", least, kind);
    }

    void tryCheckpoints() {
        const bool namesClasses = std::ranges::none_of(
            m_document.trace->devices, [](const TracedDevice& device) { return !device.segments.empty(); });
        std::vector<std::string> useless;
        for (const auto& [kind, calls] : candidateKinds()) {
            const Edit edit = checkpointing(kind);
            const auto changed = problemAfter(edit);
            if (!changed) continue;
            // A run that failed in the forward pass does not show what making a whole model again would take.
            const bool isWholeModel = calls == 1 && ranOutOfMemory(m_problem);
            if (isWholeModel || !isWorthwhile(m_problem.live.peak - changed->live.peak, m_problem.live.peak)) {
                if (!isWholeModel) useless.push_back(kind);
                continue;
            }
            record({.title = fmt::format("Checkpoint {}{}", namesClasses ? "" : "the call at ", kind),
                    .detail = fmt::format("A pass has {}.{}", counted(calls, "such call"),
                                          describeSufficient(kind, calls, changed)),
                    .options = {.checkpoint = edit.options->checkpoint},
                    .edit = edit,
                    .estimateBecause = "the temporaries of recomputing are not counted",
                    .code = "checkpoint(module, x, use_reentrant=False)  # from torch.utils.checkpoint"},
                   *changed);
        }
        if (useless.empty()) return;
        m_advice.ruledOut.push_back({.title = "Checkpoint " + listed(useless, "or"),
                                     .detail = "It lowers the peak by less than 1%.",
                                     .total = m_problem.live.peak});
    }

    const Problem& m_problem;
    const Document& m_document;
    std::stop_token m_stop;
    Advice m_advice;
};

}  // namespace

Advice trainingAdviceFor(const Problem& problem, const std::stop_token& stop) {
    return TrainingAdviser(problem, stop).run();
}

std::string describeUncategorised(const Problem& problem) {
    if (!problem.capabilities.hasTrace) return {};
    Bytes unknown = 0;
    bool showsParameters = false;
    for (const BlockId id : blocksLiveAt(problem, problem.live.peakStep)) {
        const MemoryCategory category = memoryCategoryOf(problem, problem.blocks[id].owner);
        // A block whose call is known would be no clearer in a better recording.
        const Tensor* block = tensorOf(problem, problem.blocks[id].owner);
        const bool hasCall =
            problem.capabilities.hasPhases && block && block->details->stack && !block->details->olderThanTrace;
        if (category == MemoryCategory::Unknown && !hasCall) unknown += problem.blocks[id].size;
        showsParameters = showsParameters || category == MemoryCategory::Parameters;
    }
    constexpr std::string_view remedy =
        "Start recording before the model is built, with Python's call stacks, and record two whole iterations.";
    if (unknown > problem.live.peak / 50)
        return fmt::format("{} of the peak has no category. {}", formatPercent(unknown, problem.live.peak), remedy);
    return problem.capabilities.hasPhases && !showsParameters
               ? fmt::format("The parameters are older than the trace. {}", remedy)
               : "";
}

}  // namespace stowage
