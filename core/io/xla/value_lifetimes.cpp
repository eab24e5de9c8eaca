#include "core/io/xla/value_lifetimes.h"

#include "core/base/byte_map.h"

namespace stowage::xla {

std::vector<LiveValue> lifetimesIn(const Assignment& assignment, const Allocation& allocation) {
    const Step end = std::ssize(assignment.sequence);
    const Lifetime wholeRun{0, end};
    std::vector<LiveValue> values;
    values.reserve(allocation.values.size());
    for (const Value& value : allocation.values) {
        // A constant is part of the executable, so it takes its bytes whether or not it is in use.
        const bool isLasting = allocation.kind == AllocationKind::Constant;
        if (value.size > 0)
            values.push_back({&value, isLasting ? wholeRun : assignment.rangeOf(value).value_or(wholeRun)});
    }
    std::ranges::stable_sort(values, {},
                             [](const LiveValue& live) { return std::pair(live.life.first, live.life.last); });

    ByteMap<std::size_t> holders;
    for (std::size_t index = 0; index < values.size(); ++index) {
        LiveValue& next = values[index];
        const Bytes low = next.value->offset;
        const Bytes high = low + next.value->size;
        for (const auto& [start, range] : holders.within(low, high)) {
            LiveValue& holder = values[range.content];
            if (holder.life.last < next.life.first) continue;
            // Two values of the same bytes at once are one buffer under two names. Any other overlap stays, as a fault.
            const bool isAlias = holder.value->offset == low && holder.value->size == next.value->size;
            if (!isAlias && holder.life.last > next.life.first) continue;
            next.life.last = std::max(next.life.last, holder.life.last);
            holder.life.last = next.life.first - 1;
            if (isAlias) next.predecessor = range.content;
        }
        holders.assign(low, high, index);
    }
    for (LiveValue& live : values) live.life.last = std::min(live.life.last, std::max<Step>(end - 1, 0));
    return values;
}

}  // namespace stowage::xla
