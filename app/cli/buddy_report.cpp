#include "app/cli/buddy_report.h"

#include "app/cli/input.h"
#include "core/alloc/buddy/description.h"
#include "core/base/text.h"
#include "core/io/json/buddy_json.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <iostream>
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
        const BuddySegment& segment = state.segmentAt(address);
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
        state = {run, outcome.end, run.advance(state.segments, state.position, outcome.end)};
        const std::string result = outcome.address
                                       ? fmt::format("at {}", formatBytesLosslessly(config.bytes(*outcome.address)))
                                       : "is refused";
        out << fmt::format("\n{}. {} {}\n   {}\n   {} {}% free\n", index + 1, printable(describe(request)), result,
                           outcome.address ? fmt::to_string(fmt::join(events, "; "))
                                           : "full: " + whyFull(config, state, *request.size),
                           stripOf(run, state), state.percentFree);
    }
}

}  // namespace

Result<ExitCode> runBuddyCommand(const CliArguments& arguments) {
    auto import = readFile(arguments.file);
    if (!import) return fail(import.error());
    const std::string file = displayPath(arguments.file);
    auto* imported = std::get_if<ImportedScript>(&*import);
    if (!imported) return fail("{}: this is not a buddy script; try 'stowage plan --planner buddy'", file);
    warn(arguments.file, imported->warnings);
    const BuddyRun run(std::move(imported->script));
    if (!run.mistakes().empty()) {
        const auto& [request, cause] = *run.mistakes().begin();
        return fail("{}: request {} ({}): {}", file, request + 1, printable(describe(run.script().requests[request])),
                    cause);
    }
    (arguments.json ? writeBuddyStepsJson : writeBuddyReport)(run, std::cout);
    return ExitCode::Done;
}

}  // namespace stowage
