#include "app/cli/script_commands.h"

#include "app/cli/buddy_report.h"
#include "app/cli/input.h"
#include "app/cli/text_table.h"
#include "core/io/json/steps_json.h"

#include <iostream>

namespace stowage {
namespace {

Result<Script> readScriptFile(const CliArguments& arguments, std::string_view refusal) {
    auto import = readFile(arguments.file);
    if (!import) return fail(import.error());
    auto* imported = std::get_if<ImportedScript>(&*import);
    if (!imported) return fail("{}: {}", displayPath(arguments.file), refusal);
    warn(arguments.file, imported->warnings);
    return std::move(imported->script);
}

Status checkRequests(const CliArguments& arguments, const Script& script,
                     const std::map<std::size_t, std::string>& mistakes) {
    if (mistakes.empty()) return {};
    const auto& [request, cause] = *mistakes.begin();
    return fail("{}: request {} ({}): {}", displayPath(arguments.file), request + 1,
                printable(describe(script.requests[request])), cause);
}

void writeSteps(const ScriptRun& run, std::ostream& out) {
    HeapState state = run.stateAt(0);
    out << titleOf(run.script().config) << ". " << run.describeStep(state).sentence << '\n';
    for (std::size_t request = 0; request < run.outcomes().size(); ++request) {
        out << fmt::format("\n{}. {}\n", request + 1, printable(describe(run.script().requests[request])));
        while (state.position < run.outcomes()[request].end) {
            state = run.stateAt(state.position + 1, state);
            out << "   " << run.describeStep(state).sentence << '\n';
        }
    }
}

std::string placeOf(const ScriptRun& run, std::size_t request) {
    const ScriptRun::Outcome& outcome = run.outcomes()[request];
    if (!run.script().requests[request].size) return {};
    if (!outcome.address) return "fails";
    const std::string offset = formatBytesLosslessly(run.offsetOf(*outcome.address));
    return run.segmentCount() > 1 ? fmt::format("segment {} at {}", outcome.segment, offset) : "at " + offset;
}

std::string sideBySideTable(std::span<const RunPtr> runs) {
    const std::vector<ScriptRequest>& requests = runs.front()->script().requests;
    std::vector<TextRow> rows{{"", "Request"}};
    for (const RunPtr& run : runs) rows.back().push_back(titleOf(run->script().config));
    for (std::size_t request = 0; request < requests.size(); ++request) {
        rows.push_back({fmt::format("{}.", request + 1), printable(describe(requests[request]))});
        for (const RunPtr& run : runs) rows.back().push_back(placeOf(*run, request));
    }
    return formatTable(rows, '>' + std::string(runs.size() + 1, '<'));
}

std::string totalsTable(std::span<const RunPtr> runs) {
    std::vector<TextRow> rows{{"At the end", "Failed", "Reserved", "Free", "Largest free block"}};
    for (const RunPtr& run : runs) {
        const SpaceUsage usage = run->stateAt(run->moments().size()).usage;
        rows.push_back({titleOf(run->script().config), std::to_string(run->failures().size()),
                        formatBytes(usage.reserved), formatBytes(usage.free), formatBytes(usage.largestFree)});
    }
    return formatTable(rows, "<>>>>");
}

}  // namespace

Result<ExitCode> runAllocateCommand(const CliArguments& arguments) {
    auto script =
        readScriptFile(arguments, "this is not a script of requests; to replay a snapshot, try 'stowage simulate'");
    if (!script) return fail(script.error());
    const std::vector<RunPtr> runs = runSideBySide(std::move(*script));
    for (const RunPtr& run : runs) {
        if (const Status valid = checkRequests(arguments, run->script(), run->mistakes()); !valid)
            return fail(valid.error());
    }
    if (arguments.json) {
        writeStepsJson(runs, std::cout);
        return ExitCode::Done;
    }
    if (runs.size() == 1) {
        writeSteps(*runs.front(), std::cout);
    } else {
        std::cout << sideBySideTable(runs);
    }
    std::cout << '\n' << totalsTable(runs);
    return ExitCode::Done;
}

Result<ExitCode> runBuddyCommand(const CliArguments& arguments) {
    auto script = readScriptFile(arguments, "this is not a buddy script; try 'stowage plan --planner buddy'");
    if (!script) return fail(script.error());
    if (!script->config.type->takes(AllocatorSetting::Buddy) ||
        std::ranges::any_of(script->requests, &ScriptRequest::emptiesCache))
        return fail("{}: this is not a buddy script; run it with 'stowage allocate'", displayPath(arguments.file));
    const BuddyRun run(std::move(*script));
    std::map<std::size_t, std::string> mistakes = run.mistakes();
    for (const Moment& moment : run.moments()) {
        if (moment.kind == Moment::Kind::Idle)
            mistakes[moment.request] =
                inQuotes(run.script().requests[moment.request].name) + " was never allocated, since the space was full";
    }
    return checkRequests(arguments, run.script(), mistakes).map([&] {
        (arguments.json ? writeBuddyStepsJson : writeBuddyReport)(run, std::cout);
        return ExitCode::Done;
    });
}

}  // namespace stowage
