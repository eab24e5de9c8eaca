#include "app/cli/input.h"

#include "app/cli/terminal.h"
#include "core/base/text.h"
#include "core/verify/caveats.h"

#include <iostream>

namespace stowage {
namespace {

// Shows a planner's progress, and lets Ctrl+C end a search with the best plan so far.
class PlanningMonitor {
public:
    explicit PlanningMonitor(const CliArguments& arguments) : m_arguments(arguments) {}

    PlanContext context() {
        PlanContext context{.threads = m_arguments.threads,
                            .search = m_arguments.search,
                            .onSearch = [this](const SearchProgress& progress) { (*m_progress)(progress); },
                            .onProgress = [this](double fraction) { (*m_progress)(fraction); }};
        context.search.finishNow = &InterruptCatcher::flag();
        return context;
    }

    void begin(const Planner& planner) {
        m_progress.emplace(fmt::format("Planning with {}", planner.id));
        if (planner.traits.searches) m_catcher = std::make_unique<InterruptCatcher>();
    }

    void end() {
        m_progress.reset();
        if (m_catcher && InterruptCatcher::flag())
            warn(m_arguments.file, std::array{std::string("interrupted; this is the best plan so far")});
        m_catcher.reset();
    }

private:
    const CliArguments& m_arguments;
    std::optional<ProgressLine> m_progress;
    std::unique_ptr<InterruptCatcher> m_catcher;
};

}  // namespace

void warn(const std::string& file, std::span<const std::string> warnings) {
    for (const std::string& warning : warnings)
        std::cerr << "stowage: warning: " << displayPath(file) << ": " << warning << '\n';
}

Result<ImportedDocument> readInput(const CliArguments& arguments) {
    if (!arguments.others.models.empty() && !arguments.options.target)
        return fail("{} is not expected here; several models can share an arena only with --target",
                    inQuotes(arguments.others.models.front()));
    const auto read = [&](const std::string& file) {
        ProgressLine progress("Reading");
        return readDocumentFile(file, {.onProgress = std::ref(progress), .part = arguments.options.part()});
    };
    return read(arguments.file).and_then([&](ImportedDocument main) {
        return joinInput(std::move(main), arguments.others, arguments.options, read);
    });
}

Result<LoadedProblem> loadInput(const CliArguments& arguments) {
    return loadInput(readInput(arguments), arguments);
}

Result<LoadedProblem> loadInput(Result<ImportedDocument> import, const CliArguments& arguments) {
    if (!import) return fail(import.error());
    const auto onWarning = [&](const std::string& warning) { warn(arguments.file, std::array{warning}); };
    auto input = loadProblem(std::move(*import), {.overrides = arguments.options, .onWarning = onWarning});
    if (input) warn(arguments.file, caveatsOf(*input->problem));
    return input;
}

Result<PlannedFile> planInput(const CliArguments& arguments) {
    auto import = readInput(arguments);
    if (!import) return fail(import.error());
    PlanningMonitor monitor(arguments);
    const auto onWarning = [&](const std::string& warning) {
        monitor.end();  // A warning comes only before or after planning, and must not share the progress line.
        warn(arguments.file, std::array{warning});
    };
    auto planned = runPipeline(std::move(*import), {.overrides = arguments.options,
                                                    .context = monitor.context(),
                                                    .onWarning = onWarning,
                                                    .onPlanning = [&](const Planner& each) { monitor.begin(each); }});
    monitor.end();
    if (!planned) return planned;

    constexpr std::size_t mostShown = 5;
    warn(arguments.file, firstFew(planned->contradictions, mostShown));
    warn(arguments.file, planned->solution.describeFaults(mostShown));
    return planned;
}

Result<Solution> planWith(const LoadedProblem& input, const Planner& planner, const CliArguments& arguments) {
    PlanningMonitor monitor(arguments);
    monitor.begin(planner);
    auto solution = solveUsably(input.problem, planner, monitor.context());
    monitor.end();
    return solution;
}

}  // namespace stowage
