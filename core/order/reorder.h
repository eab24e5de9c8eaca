#pragma once

#include "core/model/edit.h"
#include "core/order/precedence.h"
#include "core/plan/planner.h"

// Changes to the order of a document's ops. A loop or a choice moves as a whole, and keeps the order inside it.
namespace stowage {

struct Reordering {
    Edit edit;  // It moves no op unless that lowers the peak.
    Bytes peak = 0;
    bool proved = false;  // No order has a lower one.
};

// Under the document's own options. The effort and the stop token count, and the result is the same on every run.
Result<Reordering> findOrder(const Document& document, const PlanContext& context = {});

// Does that to a graph whose options ask for it.
Status reorderIfAsked(Document& document, const PlanContext& context = {});

// Moves one op by hand.
class OpMover {
public:
    static Result<OpMover> of(const Document& document, OpId op);

    // The first steps that its dependencies allow it.
    Lifetime range() const;

    // To the nearest allowed place.
    Edit moveTo(Step step) const;
    Step landingFor(Step step) const;

private:
    OpMover(Document document, order::Precedence precedence, order::TaskId task);

    Step stepAt(std::size_t position) const;
    std::size_t positionFor(Step step) const;

    Document m_document;
    order::Precedence m_precedence;
    std::size_t m_task;
    std::size_t m_earliest = 0;  // Positions among the tasks.
    std::size_t m_latest;
};

}  // namespace stowage
