#include "core/explain/advice.h"

#include "core/explain/training_advice.h"
#include "core/explain/what_ifs.h"
#include "core/model/nesting.h"
#include "core/order/reorder.h"
#include "core/plan/option_table.h"
#include "core/trace/recorded_workload.h"
#include "core/verify/verdict.h"

#include <ranges>

namespace stowage {
namespace {

struct ReuseChange {
    ReuseLevel level;
    std::string_view title;
    std::string_view detail;
    bool (*appliesTo)(const Op&);
};

constexpr std::array reuseChanges{
    ReuseChange{ReuseLevel::Views, "Make reshapes views", "The runtime must let a reshape keep its input's bytes.",
                [](const Op& op) { return op.view; }},
    ReuseChange{ReuseLevel::InPlace, "Reuse inputs in place",
                "The runtime must let element-wise operators overwrite an input.",
                [](const Op& op) { return op.inPlace == InPlace::Allowed; }},
    ReuseChange{ReuseLevel::Fusion, "Fuse kernels", "The runtime must fuse runs of operators, and overwrite inputs.",
                [](const Op& op) { return op.fusion == FusionKind::Simple || op.fusion == FusionKind::Output; }},
};

std::string describeCombination(const Options& options, const Planner& current) {
    std::vector<std::string> parts;
    if (options.planner != current.id) parts.emplace_back(defaultPlanner().title);
    if (options.reuse) parts.push_back(fmt::format("reuse level {}", reuseLevelWords[*options.reuse]));
    if (options.reorder) parts.emplace_back("a new order");
    return "With " + listed(parts) + ".";
}

// A suggestion is applied once, so its edit keeps the order that was found and does not ask for another search.
void adoptOrder(Edit& edit) {
    if (std::exchange(edit.options->reorder, std::nullopt)) edit.order = OpOrder::Rearranged;
}

class Adviser {
public:
    Adviser(const Document& document, const Solution& solution, const PlanContext& context,
            const std::function<void(const Advice&)>& onInterim)
        : m_document(document),
          m_solution(solution),
          m_onInterim(onInterim),
          m_context{.stop = context.stop,
                    .threads = context.threads,
                    .search = {.seed = context.search.seed, .effort = context.search.effort}},
          m_planner(solution.planner().traits.showsRecordedLayout ? defaultPlanner() : solution.planner()),
          m_footprint(footprintOf(solution)),
          m_baseline(m_footprint) {}

    Advice run() {
        const Problem& problem = m_solution.problem();
        if (problem.runtime && !problem.runtime->loads()) return {};
        if (problem.capabilities.hasPhases) {
            m_advice = trainingAdviceFor(problem, m_context.stop);
            showProgress();
        }
        tryAllocatorSettings();
        tryPlanners();
        if (capabilitiesOf(m_document).hasDataFlow) {
            if (!problem.runtime) tryReuseLevels();
            if (!problem.runtime) tryIoOutside();
            tryReordering();
            tryCombination();
        }
        tryWhatIfs();
        return std::move(m_advice);
    }

private:
    struct Trial {
        Suggestion suggestion;
        Bytes gain = 0;  // What the change itself gains, without what another planner or a lower reuse level gives.
        bool orderProved = false;
    };

    // Plans one change, unless its lower bound shows that it cannot get below `toBeat`.
    Result<Trial> plan(Options overrides, Bytes toBeat, Edit edit = {}) {
        if (m_context.stop.stop_requested()) return cancelled();
        if (!overrides.planner) overrides.planner = m_planner.id;
        // A what-if is a change to the tensors as they are in the solution's order.
        const bool isWhatIf = !edit.replaced.empty();
        Document document = isWhatIf ? m_solution.problem().document : m_document;
        edit.options = overridden(document.options, overrides);
        applyEdit(document, edit);

        Trial trial{{.options = std::move(overrides), .edit = std::move(edit), .total = m_footprint}};
        if (!isWhatIf && document.options.reorder == true && capabilitiesOf(document).hasDataFlow) {
            const Result<Reordering>& found = orderFor(document);
            if (!found) return fail(found.error());
            applyEdit(document, found->edit);
            trial.suggestion.edit.replaced = found->edit.replaced;
            trial.suggestion.edit.replacedOps = found->edit.replacedOps;
            trial.orderProved = found->proved;
        }
        adoptOrder(trial.suggestion.edit);
        auto built = buildProblem(std::move(document));
        if (!built) return fail(built.error());
        const auto problem = std::make_shared<const Problem>(std::move(*built));
        const Planner& planner = **chosenPlanner(*problem);
        if (memoryFor(*problem, lowerBoundOf(*problem)) >= toBeat && !planner.traits.unrollsLoops) return trial;
        const auto solution = solveTrial(problem, planner, m_context);
        if (const Status usable = solution.and_then(&Solution::checkUsable); !usable) return fail(usable.error());
        const Bytes total = memoryFor(*problem, solution->total());
        trial.suggestion.total = total;
        trial.gain = (isWhatIf ? m_baseline : std::min(toBeat, m_footprint)) - total;
        if (isWorthwhile(trial.gain, isWhatIf ? m_baseline : m_footprint))
            trial.suggestion.saving = (isWhatIf ? m_baseline : m_footprint) - total;
        return trial;
    }

    const Result<Reordering>& orderFor(const Document& document) {
        const std::pair key(document.options.reuseInForce(), document.options.ioInForce());
        if (!m_orders.contains(key))
            m_orders.emplace(key, findOrder(document, m_context.search.effort, m_context.stop));
        return m_orders.at(key);
    }

    // Adds a trial to `list` if it saves anything, and otherwise to what is ruled out. Returns whether it saves.
    bool record(std::vector<Suggestion>& list, const Result<Trial>& trial, std::string_view title,
                std::string_view detail, std::string_view whyNot) {
        Suggestion suggestion = trial ? trial->suggestion : Suggestion{.total = m_footprint};
        const bool saves = suggestion.saving > 0;
        suggestion.title = title;
        suggestion.detail = saves ? detail : whyNot;
        if (trial && !saves && trial->gain > 0)
            suggestion.detail = fmt::format("It gains only {}, which is less than 1%.", formatBytes(trial->gain));
        if (m_solution.problem().capabilities.hasTrace && suggestion.estimateBecause.empty())
            suggestion.estimateBecause = "PyTorch's allocator cannot follow a static plan";
        if (const auto& runtime = m_solution.problem().runtime;
            runtime && !runtime->isExact() && suggestion.estimateBecause.empty())
            suggestion.estimateBecause = "the arena's size is not exact";
        if (suggestion.estimateBecause.empty()) suggestion.estimateBecause = m_document.replanningCaveat;
        if (m_document.options.method && suggestion.options.reorder && suggestion.estimateBecause.empty())
            suggestion.estimateBecause = "only the exporter can change the order of a program";
        if (!trial) suggestion.detail = fmt::format("It cannot be planned: {}.", trial.error().message);
        (saves ? list : m_advice.ruledOut).push_back(std::move(suggestion));
        std::ranges::stable_sort(list, std::greater{}, &Suggestion::saving);
        showProgress();
        return saves;
    }

    void showProgress() const {
        if (m_onInterim && !m_context.stop.stop_requested()) m_onInterim(m_advice);
    }

    void tryAllocatorSettings() {
        const TracedDevice* device = deviceOfMostInterest(m_solution.problem().document);
        if (!device || !isCudaDevice(*device)) return;
        if (auto simulation = simulate(m_solution.problem(), {}, m_context))
            m_advice.allocator = std::move(*simulation);
        showProgress();
    }

    void tryPlanners() {
        for (const Planner& planner : planners()) {
            if (!planner.traits.unrollsLoops || &planner == &m_solution.planner() || !hasControlFlow(m_document))
                continue;
            record(m_advice.suggestions, plan({.planner = std::string(planner.id)}, m_baseline),
                   fmt::format("Switch to {}", planner.id),
                   "It spares the copies that loops and choices need, in several buffers.", "It needs no less.");
        }
        if (m_solution.planner().traits.searches) {
            tryFullSearch();
            return;
        }
        const bool replacesRecord = m_solution.planner().traits.showsRecordedLayout;
        const auto trial = plan({.planner = std::string(defaultPlanner().id)}, replacesRecord ? maxBytes : m_baseline);
        if (trial && replacesRecord) m_baseline = trial->suggestion.total;
        if (m_solution.problem().runtime || takesPlanBack(m_document)) {
            record(m_advice.suggestions, trial, "Export Auto's plan", "The model then carries tighter offsets.",
                   "The arena is no smaller with it.");
            return;
        }
        const bool wasStatic = !replacesRecord || m_document.options.part();
        record(m_advice.suggestions, trial, wasStatic ? "Switch to Auto" : "Use a static plan",
               replacesRecord ? "The same blocks, placed by Auto." : "The same tensors, packed tighter.",
               "It packs no tighter.");
    }

    // The search may have been cut short, and what a full one gains must not be credited to other changes.
    void tryFullSearch() {
        if (m_solution.meetsBound()) return;
        const auto trial = plan({}, m_baseline);
        if (!trial || trial->gain <= 0) return;
        m_baseline = trial->suggestion.total;
        record(m_advice.suggestions, trial, "Search to the end", "The same tensors, packed tighter.", "");
    }

    void tryReuseLevels() {
        const ReuseLevel current = m_document.options.reuseInForce();
        Bytes best = m_baseline;
        for (const auto& [level, title, detail, appliesTo] : reuseChanges) {
            const bool isHigher = current == ReuseLevel::Xnnpack ? level != ReuseLevel::Views : level > current;
            if (!isHigher || !m_document.ops.any(appliesTo)) continue;
            m_levels.emplace_back(level);
            const auto trial = plan({.reuse = level}, best);
            if (record(m_advice.suggestions, trial, title, detail,
                       best < m_baseline ? "It adds nothing to the level below." : "It does not lower the arena."))
                best = trial->suggestion.total;
        }
    }

    // The bytes only move to the caller, so this is never a saving.
    void tryIoOutside() {
        const auto isIo = [](const Tensor& tensor) {
            return tensor.role == Role::Input || tensor.role == Role::Output;
        };
        if (m_document.options.ioInForce() == IoMode::Outside || !m_document.tensors.any(isIo)) return;
        auto trial = plan({.io = IoMode::Outside}, m_baseline);
        std::string whyNot = "None of them adds to the arena.";
        if (trial && trial->gain > 0) {
            whyNot =
                fmt::format("The arena shrinks by {}, but the caller must then hold them.", formatBytes(trial->gain));
            trial->gain = trial->suggestion.saving = 0;
        }
        record(m_advice.suggestions, trial, "Keep inputs and outputs outside", "", whyNot);
    }

    void tryReordering() {
        const auto trial = plan({.reorder = true}, m_baseline);
        m_mayReorder = trial.has_value();
        const bool proved = trial && trial->orderProved;
        std::string_view whyNot = proved ? "This order is already the best, proved." : "No better order was found.";
        if (trial && m_document.options.reorder != true && !trial->suggestion.edit.replacedOps.empty())
            whyNot = "It lowers the peak, but this planner gains nothing by that.";
        record(m_advice.suggestions, trial, "Reorder operators",
               proved ? "No order has a lower peak, proved." : "The best order that was found.", whyNot);
    }

    // Tries the best reuse level with a new order, and drops the order again if the total does not need it.
    void tryCombination() {
        const Bytes bestAlone = m_advice.suggestions.empty() ? m_footprint : m_advice.suggestions.front().total;
        Options all{.planner = std::string(defaultPlanner().id)};
        if (m_mayReorder && m_document.options.reorder != true) all.reorder = true;

        std::optional<Trial> best;
        const auto offer = [&](const Options& options) {
            const Bytes toBeat = best ? best->suggestion.total + 1 : bestAlone;
            auto trial = plan(options, toBeat);
            if (!trial || trial->suggestion.total >= toBeat) return false;
            best = std::move(*trial);
            return true;
        };
        // Fusion can raise the peak, so if the top level gains nothing, the next has a try too.
        for (int triesLeft = 2; const auto& level : m_levels | std::views::reverse) {
            all.reuse = level;
            if (!offer(all) && (best || --triesLeft == 0)) break;
        }
        if (!best) return;
        if (Options fewer = best->suggestion.options; std::exchange(fewer.reorder, std::nullopt)) offer(fewer);
        if (!isWorthwhile(bestAlone - best->suggestion.total, m_footprint)) return;
        best->suggestion.saving = m_footprint - best->suggestion.total;
        record(m_advice.suggestions, *best, "The best combination",
               describeCombination(best->suggestion.options, m_solution.planner()), "");
    }

    void tryWhatIfs() {
        for (WhatIf& whatIf : whatIfsOf(m_solution.problem())) {
            auto trial = plan({}, m_baseline, std::move(whatIf.edit));
            if (!trial) continue;
            trial->suggestion.estimateBecause = "extra copies and casts are not counted";
            if (m_baseline != m_footprint)
                whatIf.detail +=
                    fmt::format(" Measured against {} plan of {}.", m_document.options.part() ? "Auto's" : "a static",
                                formatBytes(m_baseline));
            record(m_advice.whatIfs, trial, whatIf.title, whatIf.detail, "Another step then needs as much.");
        }
    }

    const Document& m_document;
    const Solution& m_solution;
    const std::function<void(const Advice&)>& m_onInterim;
    const PlanContext m_context;
    const Planner& m_planner;
    const Bytes m_footprint;
    Bytes m_baseline;  // The total of m_planner, which is Auto if the solution is a recorded layout.
    Advice m_advice;
    // The reuse levels to combine: the present one, and the higher ones that could matter.
    std::vector<std::optional<ReuseLevel>> m_levels{std::nullopt};
    bool m_mayReorder = false;
    std::map<std::pair<ReuseLevel, IoMode>, Result<Reordering>> m_orders;
};

}  // namespace

std::string describe(const Suggestion& suggestion) {
    if (suggestion.saving == 0) return suggestion.detail;
    if (suggestion.estimateBecause.empty())
        return suggestion.detail + (suggestion.code.empty() ? " Exact for this arena." : " Exact for the live memory.");
    return fmt::format("{} An estimate: {}.", suggestion.detail, suggestion.estimateBecause);
}

Result<Advice> adviceFor(const Document& document, const Solution& solution, const PlanContext& context,
                         const std::function<void(const Advice&)>& onInterim) {
    Advice advice = Adviser(document, solution, context, onInterim).run();
    if (context.stop.stop_requested()) return cancelled();
    return advice;
}

}  // namespace stowage
