#include "core/explain/advice.h"

#include "core/explain/training_advice.h"
#include "core/explain/trials.h"
#include "core/explain/what_ifs.h"
#include "core/model/nesting.h"
#include "core/plan/option_table.h"
#include "core/trace/recorded_workload.h"
#include "core/verify/verdict.h"

#include <future>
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

// The search for an order takes the longest, so it runs beside the other trials. The two share any limit on threads.
bool searchesAside(const Document& document, const PlanContext& context) {
    return threadsOf(context) > 1 && capabilitiesOf(document).hasDataFlow;
}

PlanContext contextForTrials(const Document& document, const PlanContext& context) {
    PlanContext quiet{.stop = context.stop,
                      .threads = context.threads,
                      .search = {.seed = context.search.seed, .effort = context.search.effort}};
    if (searchesAside(document, context)) quiet.threads /= 2;
    return quiet;
}

class Adviser {
public:
    Adviser(const Document& document, const Solution& solution, const PlanContext& context,
            const std::function<void(const Advice&)>& onInterim)
        : m_document(document),
          m_solution(solution),
          m_onInterim(onInterim),
          m_context(contextForTrials(document, context)),
          m_searchesAside(searchesAside(document, context)),
          m_planner(solution.planner().traits.showsRecordedLayout ? defaultPlanner() : solution.planner()),
          m_trials(document, solution, m_planner, m_context),
          m_footprint(footprintOf(solution)),
          m_baseline(m_footprint) {}

    Advice run() {
        const Problem& problem = m_solution.problem();
        if (problem.runtime && !problem.runtime->loads()) return {};
        if (problem.capabilities.hasPhases) {
            m_advice = trainingAdviceFor(problem, m_context.stop);
            continueWith(Advice::Part::Allocator);
        }
        tryAllocatorSettings();
        m_advice.pending = Advice::Part::Suggestions;
        tryPlanners();
        std::vector<PendingWhatIf> whatIfs = deferWhatIfs();
        if (capabilitiesOf(m_document).hasDataFlow) tryGraphOptions(whatIfs);
        continueWith(Advice::Part::WhatIfs);
        for (PendingWhatIf& whatIf : whatIfs) recordWhatIf(whatIf);
        m_advice.pending = Advice::Part::None;
        return std::move(m_advice);
    }

private:
    using Trial = AdviceTrial;

    // The trial runs when it is first waited for.
    struct PendingWhatIf {
        std::string title;
        std::string detail;
        std::future<Result<Trial>> trial;
    };

    // Adds a trial to `list` if it saves anything, and otherwise to what is ruled out. Returns whether it saves.
    bool record(std::vector<Suggestion>& list, const Result<Trial>& trial, std::string_view title,
                std::string_view detail, std::string_view whyNot) {
        Suggestion suggestion = trial ? trial->suggestion : Suggestion{.total = m_footprint};
        const bool saves = suggestion.saving > 0;
        suggestion.title = title;
        suggestion.detail = saves ? detail : whyNot;
        if (trial && !saves && trial->gain > 0)
            suggestion.detail = fmt::format("It gains only {}, which is less than 1%.", formatBytes(trial->gain));
        if (trial && trial->mostGain > 0)
            suggestion.detail =
                fmt::format("It can gain at most {}, which is less than 1%.", formatBytes(trial->mostGain));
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

    void continueWith(Advice::Part part) {
        m_advice.pending = part;
        showProgress();
    }

    void tryAllocatorSettings() {
        const TracedDevice* device = deviceOfMostInterest(m_solution.problem().document);
        if (!device || !isCudaDevice(*device)) return;
        if (auto simulation = simulate(m_solution.problem(), {}, m_context))
            m_advice.allocator = std::move(*simulation);
        continueWith(Advice::Part::Suggestions);
    }

    void tryPlanners() {
        for (const Planner& planner : planners()) {
            if (!planner.traits.unrollsLoops || &planner == &m_solution.planner() || !hasControlFlow(m_document))
                continue;
            record(m_advice.suggestions,
                   m_trials.tryOptions({.planner = std::string(planner.id)}, m_baseline, PlanIf::MayGain),
                   fmt::format("Switch to {}", planner.id),
                   "It spares the copies that loops and choices need, in several buffers.", "It needs no less.");
        }
        if (m_solution.planner().traits.searches) {
            tryFullSearch();
            return;
        }
        const bool replacesRecord = m_solution.planner().traits.showsRecordedLayout;
        const auto trial = m_trials.tryOptions({.planner = std::string(defaultPlanner().id)},
                                               replacesRecord ? maxBytes : m_baseline, PlanIf::MayGain);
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
        const auto trial = m_trials.tryOptions({}, m_baseline, PlanIf::MayGain);
        if (!trial || trial->gain <= 0) return;
        m_baseline = trial->suggestion.total;
        record(m_advice.suggestions, trial, "Search to the end", "The same tensors, packed tighter.", "");
    }

    void tryGraphOptions(std::span<const PendingWhatIf> whatIfs) {
        auto reordering = std::async(m_searchesAside ? std::launch::async : std::launch::deferred,
                                     [this] { return reorderingTrial(); });
        if (!m_solution.problem().runtime) {
            tryReuseLevels();
            tryIoOutside();
        }
        // The what-ifs fill the time until the order is found.
        for (const PendingWhatIf& whatIf : whatIfs) {
            if (reordering.wait_for(std::chrono::seconds(0)) == std::future_status::timeout) whatIf.trial.wait();
        }
        recordReordering(reordering.get());
        tryCombination();
    }

    void tryReuseLevels() {
        const ReuseLevel current = m_document.options.reuseInForce();
        Bytes best = m_baseline;
        for (const auto& [level, title, detail, appliesTo] : reuseChanges) {
            const bool isHigher = current == ReuseLevel::Xnnpack ? level != ReuseLevel::Views : level > current;
            if (!isHigher || !m_document.ops.any(appliesTo)) continue;
            m_levels.emplace_back(level);
            const auto trial = m_trials.tryOptions({.reuse = level}, best, PlanIf::MayBeWorthwhile);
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
        auto trial = m_trials.tryOptions({.io = IoMode::Outside}, m_baseline, PlanIf::MayGain);
        std::string whyNot = "None of them adds to the arena.";
        if (trial && trial->gain > 0) {
            whyNot =
                fmt::format("The arena shrinks by {}, but the caller must then hold them.", formatBytes(trial->gain));
            trial->gain = trial->suggestion.saving = 0;
        }
        record(m_advice.suggestions, trial, "Keep inputs and outputs outside", "", whyNot);
    }

    // Returns nothing if a short search shows no promise.
    std::optional<Result<Trial>> reorderingTrial() {
        const Options options{.reorder = true};
        if (m_document.options.reorder != true && !m_trials.isOrderWorthSearching(options, m_baseline))
            return std::nullopt;
        return m_trials.tryOptions(options, m_baseline, PlanIf::MayBeWorthwhile);
    }

    void recordReordering(const std::optional<Result<Trial>>& searched) {
        const Result<Trial> trial = searched.value_or(Trial{{.total = m_footprint}});
        m_mayReorder = trial.has_value();
        const bool proved = trial && trial->orderProved;
        std::string_view whyNot = proved ? "This order is already the best, proved." : "No better order was found.";
        if (!searched) whyNot = "A short search found no order that saves 1%; --reorder searches for longer.";
        if (trial && m_document.options.reorder != true && !trial->suggestion.edit.replacedOps.empty())
            whyNot = "It lowers the peak, but this planner gains nothing by that.";
        record(m_advice.suggestions, trial, "Reorder operators",
               proved ? "No order has a lower peak, proved." : "The best order that was found.", whyNot);
    }

    // Tries the best reuse level with a new order, and drops the order again if the total does not need it.
    void tryCombination() {
        const Bytes bestAlone = m_advice.suggestions.empty() ? m_footprint : m_advice.suggestions.front().total;
        Options all{.planner = std::string(defaultPlanner().id)};
        const bool mayAddOrder = m_mayReorder && m_document.options.reorder != true;

        std::optional<Trial> best;
        const auto offer = [&](const Options& options) {
            const Bytes toBeat = best ? best->suggestion.total + 1 : bestAlone;
            auto trial = m_trials.tryOptions(options, toBeat, best ? PlanIf::MayGain : PlanIf::MayBeWorthwhile);
            if (!trial || trial->suggestion.total >= toBeat) return false;
            best = std::move(*trial);
            return true;
        };
        // Fusion can raise the peak, so if the top level gains nothing, the next has a try too.
        for (int triesLeft = 2; const auto& level : m_levels | std::views::reverse) {
            all.reuse = level;
            all.reorder.reset();
            if (mayAddOrder && m_trials.isOrderWorthSearching(all, bestAlone)) all.reorder = true;
            if (!offer(all) && (best || --triesLeft == 0)) break;
        }
        if (!best) return;
        if (Options fewer = best->suggestion.options; std::exchange(fewer.reorder, std::nullopt)) offer(fewer);
        if (!isWorthwhile(bestAlone - best->suggestion.total, m_footprint)) return;
        best->suggestion.saving = m_footprint - best->suggestion.total;
        record(m_advice.suggestions, *best, "The best combination",
               describeCombination(best->suggestion.options, m_solution.planner()), "");
    }

    std::vector<PendingWhatIf> deferWhatIfs() const {
        std::vector<PendingWhatIf> pending;
        for (WhatIf& whatIf : whatIfsOf(m_solution.problem())) {
            auto run = [this, edit = std::move(whatIf.edit)]() mutable {
                return m_trials.tryWhatIf(std::move(edit), m_baseline);
            };
            pending.push_back({whatIf.title, whatIf.detail, std::async(std::launch::deferred, std::move(run))});
        }
        return pending;
    }

    void recordWhatIf(PendingWhatIf& whatIf) {
        Result<Trial> trial = whatIf.trial.get();
        if (!trial) return;
        trial->suggestion.estimateBecause = "extra copies and casts are not counted";
        std::string detail = whatIf.detail;
        if (m_baseline != m_footprint)
            detail += fmt::format(" Measured against {} plan of {}.", m_document.options.part() ? "Auto's" : "a static",
                                  formatBytes(m_baseline));
        record(m_advice.whatIfs, trial, whatIf.title, detail, "Another step then needs as much.");
    }

    const Document& m_document;
    const Solution& m_solution;
    const std::function<void(const Advice&)>& m_onInterim;
    const PlanContext m_context;
    const bool m_searchesAside;
    const Planner& m_planner;
    TrialRunner m_trials;
    const Bytes m_footprint;
    Bytes m_baseline;  // The total of m_planner, which is Auto if the solution is a recorded layout.
    Advice m_advice;
    // The reuse levels to combine: the present one, and the higher ones that could matter.
    std::vector<std::optional<ReuseLevel>> m_levels{std::nullopt};
    bool m_mayReorder = false;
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
