#pragma once

#include "core/explain/advice.h"
#include "core/order/reorder.h"

#include <mutex>

namespace stowage {

// The outcome of planning one change.
struct AdviceTrial {
    Suggestion suggestion;
    Bytes gain = 0;      // What the change itself gains, without what another planner or a lower reuse level gives.
    Bytes mostGain = 0;  // If the change was not planned, this is what its lower bound would allow it to gain.
    bool orderProved = false;
};

// Says when a change is worth planning, judged by its lower bound.
enum class PlanIf : std::uint8_t { MayGain, MayBeWorthwhile };

// Plans changes to a solution's document. Several threads may use it at once.
class TrialRunner {
public:
    // `document` is the solution's document as it was before any reordering.
    TrialRunner(const Document& document, const Solution& solution, const Planner& planner, PlanContext context);

    // The gain is measured against `toBeat`, or against the solution if that is smaller.
    Result<AdviceTrial> tryOptions(Options overrides, Bytes toBeat, PlanIf condition);

    // A what-if changes the tensors as they are in the solution's order. `baseline` is the total without it.
    Result<AdviceTrial> tryWhatIf(Edit edit, Bytes baseline) const;

    // A search that proves nothing takes far longer than a plan, and gains the most at its start. So this tells from a
    // short search whether a full one, under these options, promises a worthwhile gain on `toBeat` or is quick anyway.
    bool isOrderWorthSearching(const Options& overrides, Bytes toBeat);

private:
    // A trial's gain is `toBeat` less its total. If that is worthwhile, it saves `baseline` less its total.
    struct Goal {
        Bytes baseline = 0;
        Bytes toBeat = 0;
        PlanIf condition{};
    };

    Result<AdviceTrial> plan(Document document, AdviceTrial trial, const Goal& goal) const;
    Result<Reordering> orderFor(const Document& document, double effort);

    const Document& m_document;
    const Solution& m_solution;
    const Planner& m_planner;
    const PlanContext m_context;
    const Bytes m_footprint;

    // The orders found so far, by the options and then by the effort of their search. The mutex guards them.
    std::map<std::pair<ReuseLevel, IoMode>, std::map<double, Result<Reordering>>> m_orders;
    std::mutex m_mutex;
};

}  // namespace stowage
