#include "core/model/runtime_needs.h"

#include <numeric>

namespace stowage {

Bytes TailBytes::total() const {
    return std::accumulate(byUse.begin(), byUse.end(), Bytes{0});
}

bool RuntimeNeeds::loads() const {
    return std::ranges::count(failures, RuntimeFailure::Call::AllocateTensors, &RuntimeFailure::call) == 0;
}

TailBytes RuntimeNeeds::tail() const {
    TailBytes sum = interpreter;
    for (const OperatorNeeds& op : operators) {
        for (const TailUse use : tailUses) sum[use] += op.tail[use];
    }
    return sum;
}

Bytes RuntimeNeeds::scratch() const {
    Bytes sum = 0;
    for (const OperatorNeeds& op : operators) sum = std::accumulate(op.scratch.begin(), op.scratch.end(), sum);
    return sum;
}

Bytes RuntimeNeeds::arenaFor(Bytes head) const {
    return alignUp(std::max(head + tail().total(), loading), microAlignment);
}

}  // namespace stowage
