#include "core/plan/flow_record.h"

namespace stowage {

std::string describeTurn(const FlowRecord& flow, std::size_t turn) {
    const FlowRecord::Turn& it = flow.turns[turn];
    const auto nameAt = [&](std::size_t other) { return inQuotes(flow.turns[other].name); };
    const std::string subject =
        fmt::format("{} ({}; may be live with {} unplaced)", nameAt(turn), formatBytesLosslessly(it.size),
                    groupDigits(static_cast<std::int64_t>(it.degree)));
    const std::size_t buffer = indexOf(it.placement.arena);
    if (turn == 0) return fmt::format("{} is the largest, and opens buffer {}.", subject, buffer);
    if (it.opensBuffer)
        return fmt::format("{} finds no bytes that are free for it in every schedule, so it opens buffer {}.", subject,
                           buffer);
    std::string when = it.from ? "after " + nameAt(*it.from) : "";
    if (it.to) when += fmt::format("{}before {}", it.from ? " and " : "", nameAt(*it.to));
    const std::string others =
        it.passedOver == 0 ? "" : fmt::format(" {} of its size fitted nowhere.", counted(it.passedOver, "other"));
    return fmt::format("{} takes the tightest hole in time: buffer {} at {}, {}.{}", subject, buffer,
                       formatBytesLosslessly(it.placement.offset), when, others);
}

}  // namespace stowage
