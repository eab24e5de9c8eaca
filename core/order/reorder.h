#pragma once

#include "core/model/edit.h"
#include "core/order/precedence.h"

#include <stop_token>

// Changes to the order of a document's ops. A loop or a choice moves as a whole, and keeps the order inside it.
namespace stowage {

struct Reordering {
    Edit edit;  // It moves no op unless that lowers the peak.
    Bytes peak = 0;
    bool proved = false;  // No order has a lower one.
};

// Searches under the document's own options, with a multiple of the usual work. Every run gives the same result.
Result<Reordering> findOrder(const Document& document, double effort = 1, const std::stop_token& stop = {});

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
