#include "app/cli/commands.h"

#include "app/cli/buddy_report.h"
#include "app/cli/diff_report.h"
#include "app/cli/explain_report.h"
#include "app/cli/reports.h"
#include "app/cli/sweep_report.h"
#include "app/cli/terminal.h"
#include "core/verify/caveats.h"
#include "core/verify/verdict.h"
#include "core/io/atomic_file.h"
#include "core/io/export.h"
#include "core/io/file_bytes.h"
#include "core/io/import.h"
#include "core/order/reorder.h"

#include <chrono>
#include <iostream>

namespace stowage {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::size_t faultsWarnedOf = 5;
constexpr std::size_t faultsListed = 100;

void warn(const std::string& file, std::span<const std::string> warnings) {
    for (const std::string& warning : warnings) {
        if (!warning.empty()) std::cerr << "stowage: warning: " << displayPath(file) << ": " << warning << '\n';
    }
}

struct Input {
    std::shared_ptr<const Problem> problem;
    std::vector<std::string> contradictions;
    Document inGivenOrder;
};

Result<Import> readDocument(const CliArguments& arguments) {
    ProgressLine progress("Reading");
    auto import = readFile(arguments.file, {.onProgress = std::ref(progress)});
    if (const Status plannable = import ? checkPlannable(*import) : Status{}; !plannable)
        return fail(plannable.error().within(displayPath(arguments.file)));
    return import;
}

Result<Input> load(const CliArguments& arguments) {
    auto import = readDocument(arguments);
    if (!import) return fail(import.error());
    auto problem = applyOverrides(*import, arguments.options).and_then([&] {
        Document document = import->document;
        return reorderIfAsked(document).and_then([&] { return buildProblem(std::move(document)); });
    });
    warn(arguments.file, import->warnings);
    if (!problem) return fail(problem.error().within(displayPath(arguments.file)));
    warn(arguments.file, std::array{describeUnknownSizes(*problem), describeWhatIfs(*problem)});
    return Input{std::make_shared<const Problem>(std::move(*problem)), std::move(import->contradictions),
                 std::move(import->document)};
}

Result<Solution> solveUsably(const Input& input, const Planner& planner, const CliArguments& arguments) {
    ProgressLine progress(fmt::format("Planning with {}", planner.id));
    PlanContext context{.threads = arguments.threads,
                        .search = arguments.search,
                        .onSearch = std::ref(progress),
                        .onProgress = std::ref(progress)};
    std::optional<InterruptCatcher> catcher;
    if (planner.searches) catcher.emplace();
    context.search.finishNow = &InterruptCatcher::flag();
    auto solution = solve(input.problem, planner, context);
    progress.wipe();
    if (catcher && InterruptCatcher::flag())
        warn(arguments.file, std::array{std::string("interrupted; this is the best plan so far")});
    if (const Status usable = solution.and_then(&Solution::checkUsable); !usable) return fail(usable.error());
    return solution;
}

Result<Solution> solveAsChosen(const Input& input, const CliArguments& arguments) {
    if (arguments.search.stopWhenFits && input.problem->document.options.capacity.empty())
        return fail("{}: --stop-when-fits needs a capacity; give one with --capacity", displayPath(arguments.file));
    auto solution = chosenPlanner(*input.problem).and_then([&](const Planner* planner) {
        return solveUsably(input, *planner, arguments);
    });
    if (!solution) return fail(solution.error().within(displayPath(arguments.file)));
    if (const std::string_view id = solution->planner().id; arguments.options.buddy != BuddyOptions{} && id != "buddy")
        warn(arguments.file, std::array{fmt::format("{} ignores the --buddy options; add --planner buddy", id)});
    warn(arguments.file, std::span(input.contradictions).first(std::min(input.contradictions.size(), faultsWarnedOf)));
    warn(arguments.file, solution->describeFaults(faultsWarnedOf));
    return solution;
}

ExitCode exitCodeFor(const Solution& solution, const CliArguments& arguments) {
    if (holds(verdictOf(solution))) return ExitCode::Done;
    const bool wasPrinted = arguments.command == CliArguments::Command::Plan && !arguments.json;
    if (!wasPrinted) warn(arguments.file, std::array{"capacity: " + describeVerdict(solution)});
    return ExitCode::DoesNotHold;
}

Result<ExitCode> plan(const CliArguments& arguments) {
    if (!arguments.output.empty()) {
        const Status writable = planFormatFor(arguments.output).and_then([&](auto) {
            return checkNotInput(arguments.file, arguments.output);
        });
        if (!writable) return fail(writable.error());
    }
    const auto solution = load(arguments).and_then([&](const Input& input) { return solveAsChosen(input, arguments); });
    if (!solution) return fail(solution.error());

    if (!arguments.output.empty()) {
        const auto cautions = exportPlan(*solution, arguments.output);
        if (!cautions) return fail(cautions.error());
        warn(arguments.output, *cautions);
    }
    if (arguments.json) {
        writePlanJson(*solution, std::cout);
    } else {
        std::cout << summaryReport(*solution);
    }
    return exitCodeFor(*solution, arguments);
}

Result<ExitCode> explain(const CliArguments& arguments) {
    const auto input = load(arguments);
    if (!input) return fail(input.error());
    const auto solution = solveAsChosen(*input, arguments);
    if (!solution) return fail(solution.error());
    const Problem& problem = solution->problem();
    if (const Lifetime steps = plannedSteps(problem); arguments.step && !steps.contains(*arguments.step))
        return fail("{}: there is no step {}; the plan has {}", displayPath(arguments.file), *arguments.step,
                    formatSteps(steps));

    const auto advice =
        adviceFor(input->inGivenOrder, *solution, {.threads = arguments.threads, .search = arguments.search});
    if (!advice) return fail(advice.error());
    (arguments.json ? writeExplanationJson : writeExplanationReport)(*solution, *advice, arguments, std::cout);
    return exitCodeFor(*solution, arguments);
}

Result<ExitCode> diff(const CliArguments& arguments) {
    const auto solveFile = [](const CliArguments& each) {
        return load(each).and_then([&](const Input& input) { return solveAsChosen(input, each); });
    };
    CliArguments later = arguments;
    later.file = arguments.laterFile;
    const auto before = solveFile(arguments);
    const auto after = before.and_then([&](const Solution&) { return solveFile(later); });
    if (!after) return fail(after.error());
    (arguments.json ? writeDiffJson : writeDiffReport)(*before, *after, arguments.groupBy, std::cout);
    return exitCodeFor(*after, later);
}

Result<ExitCode> compare(const CliArguments& arguments) {
    const auto input = load(arguments);
    if (!input) return fail(input.error());
    std::vector<Trial> trials;
    bool someFits = false;
    for (const Planner* planner : plannersFor(*input->problem)) {
        const auto start = Clock::now();
        auto solution = solveUsably(*input, *planner, arguments);
        someFits = someFits || (solution && solution->faults().empty() && holds(verdictOf(*solution)));
        trials.push_back({planner, std::move(solution), std::chrono::duration<double>(Clock::now() - start).count()});
    }
    if (std::ranges::none_of(trials,
                             [](const Trial& trial) { return trial.solution && trial.solution->faults().empty(); }))
        return fail(trials.front().solution.error().within(displayPath(arguments.file)));
    if (arguments.json) {
        writeComparisonJson(*input->problem, trials, std::cout);
    } else {
        std::cout << comparisonReport(*input->problem, trials);
    }
    return someFits ? ExitCode::Done : ExitCode::DoesNotHold;
}

Result<ExitCode> sweep(const CliArguments& arguments) {
    auto import = readDocument(arguments);
    if (!import) return fail(import.error());
    // The overrides add warnings about the sizes at one value, and the sweep has its own for each.
    warn(arguments.file, import->warnings);
    ProgressLine progress("Sweeping");
    const auto swept = applyOverrides(*import, arguments.options)
                           .and_then([&] { return reorderIfAsked(import->document); })
                           .and_then([&] {
                               return sweepDimension(import->document, arguments.sweep,
                                                     {.threads = arguments.threads, .onProgress = std::ref(progress)});
                           });
    progress.wipe();
    if (!swept) return fail(swept.error().within(displayPath(arguments.file)));
    (arguments.json ? writeSweepJson : writeSweepReport)(*swept, std::cout);
    return holds(verdictOf(*swept)) ? ExitCode::Done : ExitCode::DoesNotHold;
}

Result<ExitCode> check(const CliArguments& arguments) {
    const auto input = load(arguments);
    if (!input) return fail(input.error());
    const Problem& problem = *input->problem;
    const std::string file = displayPath(arguments.file);
    const auto carriesOffset = [&](const Block& block) {
        const Tensor* tensor = tensorOf(problem, block.owner);
        return block.pin || (tensor && tensor->recordedOffset);
    };
    const auto carried = static_cast<std::size_t>(std::ranges::count_if(problem.blocks, carriesOffset));
    if (carried == 0 && !problem.blocks.empty())
        return fail("{}: it carries no offsets to check; 'stowage plan -o' writes a file that does", file);

    // Run directly, since pins alone are not enough for this planner to be offered.
    const Planner& recorded = **findPlanner("recorded");
    const auto solution = recorded.run(problem, {}).and_then([&](Plan layout) {
        return Solution::verified(input->problem, recorded, std::move(layout));
    });
    if (!solution) return fail(solution.error().within(file));
    std::vector<std::string> faults = solution->describeFaults(faultsListed);
    faults.insert(faults.end(), input->contradictions.begin(), input->contradictions.end());
    if (!holds(verdictOf(*solution))) faults.push_back("capacity: " + describeVerdict(*solution));
    for (const std::string& fault : faults) std::cout << file << ": " << fault << '\n';
    if (!faults.empty()) return ExitCode::DoesNotHold;
    std::cout << fmt::format("{}: no faults in {}; the plan takes {}\n", file, counted(carried, "offset"),
                             formatBytesInFull(solution->total()));
    return ExitCode::Done;
}

Result<ExitCode> convert(const CliArguments& arguments) {
    const bool toTerminal = arguments.output == "-";
    if (!toTerminal && !lowerCased(arguments.output).ends_with(".json"))
        return fail("{}: a document is JSON, so the name must end in .json", printable(arguments.output));
    const auto input = checkNotInput(arguments.file, arguments.output).and_then([&] { return load(arguments); });
    if (!input) return fail(input.error());
    const Document& document = input->problem->source;
    if (toTerminal) {
        writeDocumentJson(document, std::cout);
        return ExitCode::Done;
    }
    return saveDocument(document, arguments.output).map([] { return ExitCode::Done; });
}

Result<ExitCode> buddy(const CliArguments& arguments) {
    auto import = readFile(arguments.file);
    if (!import) return fail(import.error());
    const std::string file = displayPath(arguments.file);
    if (!import->script) return fail("{}: this is not a buddy script; try 'stowage plan --planner buddy'", file);
    warn(arguments.file, import->warnings);
    const BuddyRun run(std::move(*import->script));
    if (!run.mistakes().empty()) {
        const auto& [request, cause] = *run.mistakes().begin();
        return fail("{}: request {} ({}): {}", file, request + 1, printable(describe(run.script().requests[request])),
                    cause);
    }
    (arguments.json ? writeBuddyStepsJson : writeBuddyReport)(run, std::cout);
    return ExitCode::Done;
}

Result<ExitCode> dispatch(const CliArguments& arguments) {
    switch (arguments.command) {
    case CliArguments::Command::Plan: return plan(arguments);
    case CliArguments::Command::Compare: return compare(arguments);
    case CliArguments::Command::Explain: return explain(arguments);
    case CliArguments::Command::Diff: return diff(arguments);
    case CliArguments::Command::Sweep: return sweep(arguments);
    case CliArguments::Command::Check: return check(arguments);
    case CliArguments::Command::Convert: return convert(arguments);
    case CliArguments::Command::Buddy: return buddy(arguments);
    case CliArguments::Command::Planners: std::cout << plannersReport(); break;
    }
    return ExitCode::Done;
}

}  // namespace

ExitCode runCommand(const CliArguments& arguments) {
    Result<ExitCode> outcome = dispatch(arguments);
    if (outcome && !std::cout.flush()) outcome = fail("standard output: cannot write it: {}", lastSystemError());
    if (outcome) return *outcome;
    std::cerr << "stowage: error: " << outcome.error().message << '\n';
    return ExitCode::Failed;
}

}  // namespace stowage
