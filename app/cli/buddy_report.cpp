#include "app/cli/buddy_report.h"

#include "core/base/text.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <ostream>

namespace stowage {
namespace {

constexpr Units stripWidth = 64;

// Draws the space as one line of text. A segment that is wide enough begins with '|' and its owner's name. A '.' is
// free, a '#' is taken, and a '+' is partly taken.
std::string stripOf(const BuddyRun& run, const BuddyState& state) {
    const Units units = run.config().units();
    const Units unitsPerCell = std::max<Units>(units / stripWidth, 1);
    std::string strip;
    for (Units address = 0; address < units;) {
        const HeapBlock& segment = state.blockAt(address);
        const auto cells = static_cast<std::size_t>(units >= stripWidth ? segment.length / unitsPerCell
                                                                        : segment.length * (stripWidth / units));
        if (cells < 2) {
            const Units taken = state.takenBelow(address + unitsPerCell) - state.takenBelow(address);
            const char takenMark = taken == unitsPerCell ? '#' : '+';
            strip += taken == 0 ? '.' : takenMark;
            address += unitsPerCell;
            continue;
        }
        std::string name = segment.owner ? run.script().requests[*segment.owner].name : "";
        std::ranges::replace_if(name, [](char c) { return c < ' ' || c > '~'; }, '?');
        name.resize(cells - 1, segment.owner ? '#' : '.');
        strip += '|' + name;
        address += segment.length;
    }
    return strip + '|';
}

}  // namespace

void writeBuddyReport(const BuddyRun& run, std::ostream& out) {
    const BuddyConfig& config = run.config();
    out << fmt::format("A buddy space of {} in units of {}, {}\n", formatBytes(config.bytes(config.units())),
                       formatBytes(config.unit()), config.trim ? "with trimming" : "handing out whole powers of two");
    BuddyState state(run, 0);
    for (std::size_t index = 0; index < run.outcomes().size(); ++index) {
        const ScriptRequest& request = run.script().requests[index];
        const BuddyRun::Outcome& outcome = run.outcomes()[index];
        std::vector<std::string> events;
        for (std::size_t at = state.position; at < outcome.end; ++at)
            events.push_back(run.summarise(run.moments()[at]));
        state = {run, run.stateAt(outcome.end, state)};
        const std::string result = outcome.address
                                       ? fmt::format("at {}", formatBytesLosslessly(config.bytes(*outcome.address)))
                                       : "is refused";
        out << fmt::format(
            "\n{}. {} {}\n   {}\n   {} {}% free\n", index + 1, printable(describe(request)), result,
            outcome.address ? fmt::to_string(fmt::join(events, "; ")) : "full: " + run.whyFull(state, request),
            stripOf(run, state), state.percentFree);
    }
}

}  // namespace stowage
