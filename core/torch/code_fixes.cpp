#include "core/torch/code_fixes.h"

#include "core/torch/phases.h"
#include "core/torch/recorded_run.h"

#include <fmt/format.h>

#include <ranges>

namespace stowage {
namespace {

// Collects changes to the lifetimes of a run's blocks.
class RunEdit {
public:
    explicit RunEdit(const RecordedRun& run) : m_run(run) {}

    bool isEmpty() const { return m_lastSteps.empty(); }
    void endAt(TensorId block, Step last) { m_lastSteps[block] = std::max(last, m_run.stepsOf(block).first); }

    void addTwin(TensorId block, Lifetime steps) {
        Tensor& twin = m_twins.emplace_back(m_run[block]);
        twin.name += " (again)";
        twin.first = steps.first;
        twin.last = steps.last;
        twin.recordedOffset.reset();
    }

    // Returns the source line that has the most bytes among the changed blocks.
    std::string mainSource() const {
        std::map<std::string_view, double> bytes;
        for (const TensorId block : std::views::keys(m_lastSteps))
            bytes[m_run[block].details->source] += static_cast<double>(m_run[block].size.value_or(0));
        return std::string(std::ranges::max_element(bytes, {}, [](const auto& entry) { return entry.second; })->first);
    }

    Edit finish() const {
        Edit edit = additionOf(m_run.document(), m_twins);
        for (const auto& [block, last] : m_lastSteps)
            edit.replaced.emplace_back(block, m_run[block]).second.last = last;
        return withRecordedExtents(m_run.document(), std::move(edit));
    }

private:
    const RecordedRun& m_run;
    std::map<TensorId, Step> m_lastSteps;
    std::vector<Tensor> m_twins;
};

// A backward pass adds to a gradient that exists by way of a temporary of its size. If the gradient is None, that
// temporary becomes the gradient. Returns the one whose place in its pass is most like the gradient's own.
std::optional<TensorId> findReplacement(const RecordedRun& run, TensorId gradient,
                                        const std::set<std::pair<Bytes, Step>>& temporaries, Lifetime pass) {
    const PhaseSpan* own = phaseAt(run.trace(), run.stepsOf(gradient).first);
    const double place = own ? static_cast<double>(run.stepsOf(gradient).first - own->steps.first) /
                                   static_cast<double>(own->steps.length())
                             : 0;
    const std::pair wanted(run[gradient].size.value_or(0),
                           pass.first + static_cast<Step>(place * static_cast<double>(pass.length())));
    std::optional<Step> nearest;
    const auto later = temporaries.lower_bound(wanted);
    for (const auto entry : {later, later == temporaries.begin() ? later : std::prev(later)}) {
        if (entry == temporaries.end() || entry->first != wanted.first) continue;
        if (!nearest || std::abs(entry->second - wanted.second) < std::abs(*nearest - wanted.second))
            nearest = entry->second;
    }
    return nearest ? std::optional(run.allocatedIn({*nearest, *nearest}).front()) : std::nullopt;
}

void replaceGradients(const RecordedRun& run, std::span<const TensorId> gradients, Lifetime pass, Step until,
                      RunEdit& edit) {
    std::set<std::pair<Bytes, Step>> temporaries;  // By size and first step.
    for (const TensorId block : run.allocatedIn(pass)) {
        if (run[block].category == MemoryCategory::Temporaries)
            temporaries.emplace(run[block].size.value_or(0), run.stepsOf(block).first);
    }
    for (const TensorId gradient : gradients) {
        const auto block =
            run.stepsOf(gradient).last >= pass.last ? findReplacement(run, gradient, temporaries, pass) : std::nullopt;
        if (!block) continue;
        edit.endAt(*block, until);
        temporaries.erase({run[*block].size.value_or(0), run.stepsOf(*block).first});
    }
}

std::optional<CodeFix> freeingGradients(const RecordedRun& run, const StackRoles& /*roles*/) {
    const std::vector<Step> updates = optimizerStepEnds(run.trace());
    RunEdit edit(run);
    std::vector<TensorId> kept;
    for (const TensorId block : run.inOrderOfAllocation()) {
        const Lifetime life = run.stepsOf(block);
        const PhaseSpan* born = phaseAt(run.trace(), life.first);
        const auto update = std::ranges::lower_bound(updates, life.first);
        if (run[block].category != MemoryCategory::Gradients || !born || update == updates.end()) continue;
        const PhaseSpan* pass = run.next(Phase::Forward, *update);
        if (!pass || life.last <= pass->steps.first) continue;
        edit.endAt(block, *update);
        kept.push_back(block);
    }
    if (edit.isEmpty()) return std::nullopt;
    for (auto update = updates.begin(); update != updates.end(); ++update) {
        const PhaseSpan* pass = run.next(Phase::Backward, *update);
        const Step until = std::next(update) == updates.end() ? run.lastStep() : *std::next(update);
        if (!pass || pass->steps.first > until) continue;
        std::vector<TensorId> existing = kept;
        std::erase_if(existing, [&](TensorId block) { return run.stepsOf(block).first > *update; });
        replaceGradients(run, existing, pass->steps, until, edit);
    }
    return CodeFix{"Set the gradients to None", "They are kept through the next forward pass.",
                   "optimizer.step(); optimizer.zero_grad(set_to_none=True)",
                   "the point at which each gradient returns is inferred", edit.finish()};
}

// A loop over the parameters holds the last one's result, and two temporaries of the present one's size.
std::optional<CodeFix> leavingOutForeach(const RecordedRun& run, const StackRoles& roles) {
    RunEdit edit(run);
    for (const auto& [phase, steps] : run.trace().phases) {
        if (phase != Phase::Optimizer) continue;
        std::optional<TensorId> previous;
        for (const TensorId block : run.allocatedIn(steps)) {
            if (run[block].category != MemoryCategory::Temporaries || !roles[run[block].details->stack].isForeach)
                continue;
            const Step first = run.stepsOf(block).first;
            if (previous) edit.endAt(*previous, std::min(first, run.stepsOf(*previous).last));
            edit.endAt(block, first);
            edit.addTwin(block, {first, first});
            previous = block;
        }
    }
    if (edit.isEmpty()) return std::nullopt;
    return CodeFix{"Update one parameter at a time",
                   "The optimizer's foreach step makes its temporaries for all parameters at once.",
                   "torch.optim.AdamW(…, foreach=False)  # or fused=True",
                   "Adam's own loop stands for every optimizer's", edit.finish()};
}

std::optional<CodeFix> freeingOutputs(const RecordedRun& run, const StackRoles& /*roles*/) {
    std::vector<std::pair<TensorId, Step>> kept;
    std::map<std::optional<StackId>, std::set<const PhaseSpan*>> passesByStack;
    for (const PhaseSpan& pass : run.trace().phases) {
        if (pass.phase != Phase::Forward) continue;
        const PhaseSpan* following = phaseAt(run.trace(), pass.steps.last + 1);
        const Step end = following && following->phase == Phase::Backward ? following->steps.last : pass.steps.last;
        const PhaseSpan* nextPass = run.next(Phase::Forward, end);
        for (const TensorId block : run.allocatedIn(pass.steps)) {
            if (run[block].category != MemoryCategory::Activations || run.isFreedIn(block, Phase::Backward)) continue;
            if (nextPass && run.stepsOf(block).last < nextPass->steps.first) continue;
            kept.emplace_back(block, end);
            passesByStack[run[block].details->stack].insert(&pass);
        }
    }
    RunEdit edit(run);
    // A block that only one pass makes is a cache or a buffer, which the model needs.
    for (const auto& [block, end] : kept) {
        if (passesByStack[run[block].details->stack].size() > 1 && end < run.stepsOf(block).last)
            edit.endAt(block, end);
    }
    if (edit.isEmpty()) return std::nullopt;
    return CodeFix{"Free an iteration's results before the next",
                   fmt::format("Results of {} are kept into the next forward pass.", edit.mainSource()),
                   "total += loss.item(); del output, loss",
                   {},
                   edit.finish()};
}

// Returns what a forward pass that no backward pass follows has kept until the model returned.
std::vector<TensorId> savedInVain(const RecordedRun& run, const StackRoles& roles, const PhaseSpan& pass) {
    const PhaseSpan* following = phaseAt(run.trace(), pass.steps.last + 1);
    if (following && following->phase == Phase::Backward) return {};
    // A failed pass of a run that trains was about to have its backward pass.
    if (run.failureFrom(pass.steps.first) == pass.steps.last && run.next(Phase::Backward, -1)) return {};
    std::vector<TensorId> saved;
    std::ranges::copy_if(run.allocatedIn(pass.steps), std::back_inserter(saved), [&](TensorId block) {
        return run[block].category == MemoryCategory::Activations && !run.isFreedIn(block, Phase::Backward) &&
               roles[run[block].details->stack].role == StackRole::Forward;
    });
    return saved;
}

// A trace does not show when a block is last read. Each is taken to last until twice its bytes of later ones exist.
std::optional<CodeFix> turningOffGradients(const RecordedRun& run, const StackRoles& roles) {
    constexpr std::size_t leastSaved = 8;  // Fewer blocks may well be the model's results.
    constexpr std::size_t mostFollowing = 64;
    RunEdit edit(run);
    for (const PhaseSpan& pass : run.trace().phases) {
        const auto saved = pass.phase == Phase::Forward ? savedInVain(run, roles, pass) : std::vector<TensorId>();
        for (std::size_t index = 0; saved.size() >= leastSaved && index + 1 < saved.size(); ++index) {
            Bytes later = 0;
            std::size_t next = index;
            while (next + 1 < std::min(saved.size(), index + mostFollowing) && later / 2 < run[saved[index]].size)
                later += run[saved[++next]].size.value_or(0);
            edit.endAt(saved[index], run.stepsOf(saved[next]).first);
        }
    }
    if (edit.isEmpty()) return std::nullopt;
    return CodeFix{"Turn gradients off, if this is inference",
                   "A forward pass keeps its activations, but no backward pass follows.",
                   "with torch.no_grad(): output = model(x)",
                   "a trace does not show when a block is last read",
                   edit.finish(),
                   true};
}

constexpr std::array codeFixFinders{freeingGradients, leavingOutForeach, freeingOutputs, turningOffGradients};

}  // namespace

std::vector<CodeFix> codeFixesFor(const Document& document) {
    const RecordedRun run(document);
    const StackRoles roles(run.trace());
    std::vector<CodeFix> fixes;
    for (const auto find : codeFixFinders) {
        if (auto fix = find(run, roles)) fixes.push_back(std::move(*fix));
    }
    return fixes;
}

}  // namespace stowage
