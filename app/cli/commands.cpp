#include "app/cli/commands.h"

#include "app/cli/diff_report.h"
#include "app/cli/explain_report.h"
#include "app/cli/input.h"
#include "app/cli/lesson_commands.h"
#include "app/cli/reports.h"
#include "app/cli/script_commands.h"
#include "app/cli/simulation_report.h"
#include "app/cli/sweep_report.h"
#include "app/cli/target_report.h"
#include "app/cli/terminal.h"
#include "core/io/atomic_file.h"
#include "core/io/export.h"
#include "core/io/file_bytes.h"
#include "core/io/import.h"
#include "core/verify/runtime_claims.h"
#include "core/verify/verdict.h"

#include <chrono>
#include <iostream>

namespace stowage {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::size_t faultsListed = 100;

ExitCode exitCodeFor(const Solution& solution, const CliArguments& arguments) {
    if (holds(verdictOf(solution))) return ExitCode::Done;
    const bool wasPrinted = arguments.command == CliArguments::Command::Plan && !arguments.json;
    if (!wasPrinted) warn(arguments.file, std::array{"capacity: " + describeVerdict(solution)});
    return ExitCode::DoesNotHold;
}

Status checkOutputIsNoInput(const CliArguments& arguments) {
    for (const std::string& path : arguments.others.paths()) {
        if (Status spared = checkNotInput(path, arguments.output); !spared) return spared;
    }
    return checkNotInput(arguments.file, arguments.output);
}

Result<ExitCode> plan(const CliArguments& arguments) {
    if (!arguments.output.empty()) {
        const Status writable =
            planFormatFor(arguments.output).and_then([&](auto) { return checkOutputIsNoInput(arguments); });
        if (!writable) return fail(writable.error());
    }
    const auto planned = planInput(arguments);
    if (!planned) return fail(planned.error());
    const Solution& solution = planned->solution;

    if (!arguments.output.empty()) {
        const auto warnings = exportPlan(solution, arguments.output);
        if (!warnings) return fail(warnings.error());
        warn(arguments.output, *warnings);
    }
    if (arguments.json) {
        writePlanJson(solution, std::cout);
    } else {
        std::cout << summaryReport(solution);
    }
    return exitCodeFor(solution, arguments);
}

Result<ExitCode> explain(const CliArguments& arguments) {
    const auto planned = planInput(arguments);
    if (!planned) return fail(planned.error());
    const Solution& solution = planned->solution;
    const Problem& problem = solution.problem();
    if (const Lifetime steps = plannedSteps(problem); arguments.step && !steps.contains(*arguments.step))
        return fail("{}: there is no step {}; the plan has {}", displayPath(arguments.file), *arguments.step,
                    formatSteps(steps));

    const PlanContext context{.threads = arguments.threads, .search = arguments.search};
    if (arguments.json) {
        const auto advice = adviceFor(planned->beforeReordering, solution, context);
        if (!advice) return fail(advice.error());
        writeExplanationJson(solution, *advice, arguments, std::cout);
    } else {
        writeExplanationReport(solution, arguments, std::cout);
        AdviceReport report(std::cout);
        const auto advice =
            adviceFor(planned->beforeReordering, solution, context, [&](const Advice& soFar) { report.update(soFar); });
        if (!advice) return fail(advice.error());
        report.update(*advice);
    }
    return exitCodeFor(solution, arguments);
}

Result<ExitCode> diff(const CliArguments& arguments) {
    CliArguments later = arguments;
    later.file = arguments.laterFile;
    const auto before = planInput(arguments);
    if (!before) return fail(before.error());
    const auto after = planInput(later);
    if (!after) return fail(after.error());
    (arguments.json ? writeDiffJson : writeDiffReport)(before->solution, after->solution, arguments.groupBy, std::cout);
    return exitCodeFor(after->solution, later);
}

Result<ExitCode> compare(const CliArguments& arguments) {
    const auto input = loadInput(arguments);
    if (!input) return fail(input.error());
    std::vector<Trial> trials;
    bool someFits = false;
    for (const Planner* planner : plannersFor(*input->problem)) {
        const auto start = Clock::now();
        auto solution = planWith(*input, *planner, arguments);
        someFits = someFits || (solution && solution->faults().empty() && holds(verdictOf(*solution)));
        trials.push_back({planner, std::move(solution), std::chrono::duration<double>(Clock::now() - start).count()});
        if (!InterruptCatcher::flag()) continue;
        warn(arguments.file, std::array{std::string("the other planners were not run")});
        break;
    }
    if (std::ranges::none_of(trials,
                             [](const Trial& trial) { return trial.solution && trial.solution->faults().empty(); }))
        return fail(trials.front().solution.error().within(displayPath(arguments.file)));
    const TargetPlans plans = input->problem->runtime ? TargetPlans::AsLoadedAndBest : TargetPlans::AsLoaded;
    const auto targets =
        compareTargets(input->beforeReordering, plans, {.threads = arguments.threads, .search = arguments.search})
            .value_or(std::vector<TargetTrial>());
    if (arguments.json) {
        writeComparisonJson(*input->problem, trials, targets, std::cout);
    } else {
        std::cout << comparisonReport(*input->problem, trials) << targetComparisonReport(targets);
    }
    return someFits ? ExitCode::Done : ExitCode::DoesNotHold;
}

Result<ExitCode> sweep(const CliArguments& arguments) {
    auto import = readInput(arguments);
    if (!import) return fail(import.error());
    // The pipeline's own warnings are about the sizes at one value. The sweep has those for each value.
    warn(arguments.file, import->warnings);
    const auto document = loadDocument(std::move(*import), {.overrides = arguments.options});
    if (!document) return fail(document.error());

    ProgressLine progress("Sweeping");
    const auto swept =
        sweepDimension(*document, arguments.sweep, {.threads = arguments.threads, .onProgress = std::ref(progress)});
    progress.wipe();
    if (!swept) return fail(swept.error().within(displayPath(arguments.file)));
    (arguments.json ? writeSweepJson : writeSweepReport)(*swept, std::cout);
    return holds(verdictOf(*swept)) ? ExitCode::Done : ExitCode::DoesNotHold;
}

Result<ExitCode> simulateSettings(const CliArguments& arguments) {
    const auto input = loadInput(arguments);
    if (!input) return fail(input.error());
    ProgressLine progress("Simulating");
    const auto simulation =
        simulate(*input->problem, arguments.confs, {.threads = arguments.threads, .onProgress = std::ref(progress)});
    progress.wipe();
    if (!simulation) return fail(simulation.error().within(displayPath(arguments.file)));
    if (arguments.json) {
        JsonWriter json(std::cout);
        json.object([&] { writeSimulationJson(json, *simulation); });
    } else {
        std::cout << simulationReport(*simulation);
    }
    const auto answers = [&](const SimulatedRun& run) {
        const bool wasAsked = arguments.confs.empty() || std::ranges::count(arguments.confs, run.conf) > 0;
        return wasAsked && run.outcome == RunOutcome::Passes;
    };
    const bool passes = !simulation->capacityIsGiven || std::ranges::any_of(simulation->runs, answers);
    return passes ? ExitCode::Done : ExitCode::DoesNotHold;
}

Result<ExitCode> check(const CliArguments& arguments) {
    ProgressLine progress("Reading");
    auto import = readFile(arguments.file, {.onProgress = std::ref(progress), .part = arguments.options.part()});
    progress.wipe();
    if (const auto* lesson = import ? std::get_if<Lesson>(&*import) : nullptr)
        return reportOnLesson(*lesson, arguments.file);
    const auto input = loadInput(requireDocument(std::move(import), displayPath(arguments.file)), arguments);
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

    // The planner is run directly, because solve would refuse a file that has only pins.
    const Planner& recorded = recordedPlanner();
    const auto solution = recorded.run(problem, {}).and_then([&](Plan layout) {
        return Solution::verified(input->problem, recorded, std::move(layout));
    });
    if (!solution) return fail(solution.error().within(file));
    std::vector<std::string> faults = solution->describeFaults(faultsListed);
    faults.insert(faults.end(), input->contradictions.begin(), input->contradictions.end());
    if (!holds(verdictOf(*solution))) faults.push_back("capacity: " + describeVerdict(*solution));
    for (const std::string& fault : faults) std::cout << file << ": " << fault << '\n';
    if (!faults.empty()) return ExitCode::DoesNotHold;
    std::cout << fmt::format("{}: no faults in {}; the plan takes {}", file, counted(carried, "offset"),
                             formatBytesInFull(solution->total()));
    if (wholeArenaOf(problem))
        std::cout << fmt::format(", and the arena on {} takes {}", printable(problem.runtime->target),
                                 describeWholeArena(*solution));
    std::cout << '\n';
    return ExitCode::Done;
}

Result<ExitCode> convert(const CliArguments& arguments) {
    const bool toTerminal = arguments.output == "-";
    if (!toTerminal && !lowerCased(arguments.output).ends_with(".json"))
        return fail("{}: a document is JSON, so the name must end in .json", printable(arguments.output));
    const auto input = checkOutputIsNoInput(arguments).and_then([&] { return loadInput(arguments); });
    if (!input) return fail(input.error());
    const Document& document = input->problem->document;
    if (toTerminal) {
        writeDocumentJson(document, std::cout);
        return ExitCode::Done;
    }
    return saveDocument(document, arguments.output).map([] { return ExitCode::Done; });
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
    case CliArguments::Command::Simulate: return simulateSettings(arguments);
    case CliArguments::Command::Allocate: return runAllocateCommand(arguments);
    case CliArguments::Command::Grade: return runGradeCommand(arguments);
    case CliArguments::Command::Exercise: return runExerciseCommand(arguments);
    case CliArguments::Command::Buddy: return runBuddyCommand(arguments);
    case CliArguments::Command::Planners: std::cout << plannersReport(); break;
    case CliArguments::Command::Targets: std::cout << targetsReport(); break;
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
