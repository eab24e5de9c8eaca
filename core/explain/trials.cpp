#include "core/explain/trials.h"

#include "core/plan/option_table.h"
#include "core/verify/verdict.h"

namespace stowage {

TrialRunner::TrialRunner(const Document& document, const Solution& solution, const Planner& planner,
                         PlanContext context)
    : m_document(document),
      m_solution(solution),
      m_planner(planner),
      m_context(std::move(context)),
      m_footprint(footprintOf(solution)) {}

Result<AdviceTrial> TrialRunner::tryOptions(Options overrides, Bytes toBeat, PlanIf condition) {
    if (m_context.stop.stop_requested()) return cancelled();
    if (!overrides.planner) overrides.planner = m_planner.id;
    Document document = m_document;
    Edit edit;
    edit.options = overridden(document.options, overrides);
    applyEdit(document, edit);

    AdviceTrial trial{{.options = std::move(overrides), .edit = std::move(edit)}};
    if (document.options.reorder == true && capabilitiesOf(document).hasDataFlow) {
        Result<Reordering> found = orderFor(document, m_context.search.effort);
        if (!found) return fail(found.error());
        applyEdit(document, found->edit);
        trial.suggestion.edit.replaced = std::move(found->edit.replaced);
        trial.suggestion.edit.replacedOps = std::move(found->edit.replacedOps);
        trial.orderProved = found->proved;
    }
    return plan(std::move(document), std::move(trial), {m_footprint, toBeat, condition});
}

Result<AdviceTrial> TrialRunner::tryWhatIf(Edit edit, Bytes baseline) const {
    if (m_context.stop.stop_requested()) return cancelled();
    const Options overrides{.planner = std::string(m_planner.id)};
    Document document = m_solution.problem().document;
    edit.options = overridden(document.options, overrides);
    applyEdit(document, edit);
    return plan(std::move(document), {{.options = overrides, .edit = std::move(edit)}},
                {baseline, baseline, PlanIf::MayBeWorthwhile});
}

bool TrialRunner::isOrderWorthSearching(const Options& overrides, Bytes toBeat) {
    constexpr double shareOfEffort = 0.1;
    // With several pools, a short search cannot tell whether it has finished.
    if (m_solution.problem().pools.size() > 1) return true;
    Document document = m_document;
    document.options = overridden(document.options, overrides);
    const Result<Reordering> found = orderFor(document, shareOfEffort * m_context.search.effort);
    if (!found || found->isFinal || found->proved) return true;
    const Bytes gain = toBeat - memoryFor(m_solution.problem(), found->peak);
    return !found->edit.replacedOps.empty() && isWorthwhile(gain, m_footprint);
}

Result<AdviceTrial> TrialRunner::plan(Document document, AdviceTrial trial, const Goal& goal) const {
    Suggestion& suggestion = trial.suggestion;
    suggestion.total = m_footprint;
    // A suggestion is applied once, so its edit keeps the order that was found and does not ask for another search.
    if (std::exchange(suggestion.edit.options->reorder, std::nullopt)) suggestion.edit.order = OpOrder::Rearranged;

    auto built = buildProblem(std::move(document));
    if (!built) return fail(built.error());
    const auto problem = std::make_shared<const Problem>(std::move(*built));
    const Planner& planner = **chosenPlanner(*problem);
    const auto gainOf = [&](Bytes total) { return std::min(goal.toBeat, goal.baseline) - total; };
    if (!planner.traits.unrollsLoops) {
        const Bytes least = memoryFor(*problem, lowerBoundOf(*problem));
        if (least >= goal.toBeat) return trial;
        if (goal.condition == PlanIf::MayBeWorthwhile && !isWorthwhile(gainOf(least), goal.baseline)) {
            trial.mostGain = gainOf(least);
            return trial;
        }
    }
    const auto solution = solveTrial(problem, planner, m_context);
    if (const Status usable = solution.and_then(&Solution::checkUsable); !usable) return fail(usable.error());
    suggestion.total = memoryFor(*problem, solution->total());
    trial.gain = gainOf(suggestion.total);
    if (isWorthwhile(trial.gain, goal.baseline)) suggestion.saving = goal.baseline - suggestion.total;
    return trial;
}

Result<Reordering> TrialRunner::orderFor(const Document& document, double effort) {
    const std::pair key(document.options.reuseInForce(), document.options.ioInForce());
    {
        const std::scoped_lock lock(m_mutex);
        for (const auto& [spent, found] : m_orders[key]) {
            if (spent == effort || (spent < effort && (!found || found->isFinal))) return found;
        }
    }
    Result<Reordering> found = findOrder(document, effort, m_context.stop);
    const std::scoped_lock lock(m_mutex);
    m_orders[key].emplace(effort, found);
    return found;
}

}  // namespace stowage
