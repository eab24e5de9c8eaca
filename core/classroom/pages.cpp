#include "core/classroom/pages.h"

#include "core/classroom/samples.h"
#include "core/pipeline/pipeline.h"
#include "core/trace/allocator_state.h"

#include <filesystem>

namespace stowage {
namespace {

Result<Import> readPageFile(const LessonPage& page, const std::string& title, const std::string& lessonPath) {
    if (!page.content.empty()) return readBytes(page.content, title);
    if (!page.file.empty()) return readFile((std::filesystem::path(lessonPath).parent_path() / page.file).string());
    const auto sample = std::ranges::find(builtInSamples(), page.sample, &BuiltInSample::name);
    if (sample == builtInSamples().end()) return fail("there is no sample {}", inQuotes(page.sample));
    return readBytes(sample->bytes, std::filesystem::path(page.sample).filename().string());
}

// The window starts at the first failed allocation, or else at the peak.
Step stepInspected(const Problem& problem, std::optional<Step> chosen) {
    if (chosen && plannedSteps(problem).contains(*chosen)) return *chosen;
    const std::vector<DeviceFailure> failures = failuresOf(problem);
    return failures.empty() ? problem.live.peakStep : failures.front().request->step;
}

}  // namespace

Result<PageContent> contentOf(Import import, const Options& overrides) {
    if (auto* script = std::get_if<ImportedScript>(&import)) return PageContent{{}, std::move(script->script)};
    auto* imported = std::get_if<ImportedDocument>(&import);
    if (!imported) return fail("it opens another lesson");
    openAtDeviceOfMostInterest(*imported);
    return loadProblem(std::move(*imported), {.overrides = overrides, .adoptsOrder = true})
        .map([](const LoadedProblem& loaded) { return PageContent{loaded.problem->document}; });
}

Result<PageContent> openPage(const Lesson& lesson, std::size_t page, const std::string& lessonPath) {
    const LessonPage& opening = lesson.pages[lesson.openingPageOf(page)];
    return readPageFile(opening, lesson.title, lessonPath).and_then([&](Import import) {
        return contentOf(std::move(import), opening.options);
    });
}

Status withLearnerState(const PageContent& given, const PageContent& content, const PageWork& work,
                        const std::function<void(const LearnerState&)>& use) {
    const auto solution = solve(content.document);
    if (!solution) return fail(solution.error());
    const RunPtr run = content.script ? runScript(*content.script) : nullptr;
    const Script givenScript = given.script.value_or(Script());
    LearnerState learner{.given = given.document,
                         .givenScript = givenScript,
                         .solution = *solution,
                         .run = run.get(),
                         .step = stepInspected(solution->problem(), work.step),
                         .guesses = work.guesses};
    for (const ItemId item : solution->problem().items.ids()) {
        if (std::ranges::count(work.selected, nameOf(solution->problem(), item)) > 0) learner.selected.push_back(item);
    }
    use(learner);
    return {};
}

}  // namespace stowage
