#pragma once

#include "core/model/edit.h"
#include "core/order/precedence.h"

#include <stop_token>

// Changes to the order of a document's ops. A loop or a choice moves as a whole, and keeps the order inside it.
namespace stowage {

struct Reordering {
    Edit edit;             // It moves no op unless that lowers the peak.
    Bytes peak = 0;        // With several pools, this is the sum of their peaks.
    bool proved = false;   // Whether it is proved that no order has a lower peak.
    bool isFinal = false;  // Whether more effort would certainly give the same result.
};

// Searches for the order with the least peak, under the document's own options. `effort` is a multiple of the usual
// work. Every run gives the same result.
Result<Reordering> findOrder(const Document& document, double effort = 1, const std::stop_token& stop = {});

// Moves one op to a step that the user chooses.
class OpMover {
public:
    static Result<OpMover> of(const Document& document, OpId op);

    // The steps at which the op's dependencies allow it to start.
    Lifetime range() const;

    // moveTo and landingFor both choose the allowed step that is nearest to `step`.
    Edit moveTo(Step step) const;
    Step landingFor(Step step) const;

private:
    OpMover(Document document, order::Precedence precedence, order::TaskId task);

    Step stepAt(std::size_t position) const;
    std::size_t positionFor(Step step) const;

    Document m_document;
    order::Precedence m_precedence;
    std::size_t m_task;
    std::size_t m_earliest = 0;  // The earliest and the latest are positions among the tasks.
    std::size_t m_latest;
};

}  // namespace stowage
