#include "core/classroom/lesson_check.h"

#include "core/classroom/pages.h"
#include "core/lower/grouping.h"
#include "core/model/nesting.h"
#include "core/order/reorder.h"
#include "core/verify/verdict.h"

namespace stowage {
namespace {

// Each function adds a finding only if it is certain.
class PageChecker {
public:
    PageChecker(const LessonPage& page, const LearnerState& start)
        : m_page(page), m_start(start), m_problem(start.solution.problem()) {}

    std::vector<std::string> run() {
        checkPlaces();
        checkFigures();
        if (!m_page.task) return std::move(m_findings);
        const LessonTask& task = *m_page.task;
        if (mark(task, m_start).done) note("the task is done at the start");
        if (task.planner) checkPlanner(task);
        if (task.mostTotal) checkTotal(task);
        if (task.mostPeak && leastPeak(task) > *task.mostPeak) noteOutOfReach("peak", *task.mostPeak, leastPeak(task));
        if (task.selected) checkSelection(task);
        if (task.served) checkServing(task);
        checkExercise(task);
        return std::move(m_findings);
    }

private:
    void note(std::string finding) { m_findings.push_back(std::move(finding)); }

    void noteOutOfReach(std::string_view what, Bytes goal, Bytes least) {
        note(fmt::format("the task asks for a {} of {}, but nothing that it allows gets below {}", what,
                         formatBytesLosslessly(goal), formatBytesLosslessly(least)));
    }

    void checkPlaces() {
        if (m_page.step && !plannedSteps(m_problem).contains(*m_page.step))
            note(fmt::format("there is no step {}", *m_page.step));
        if (m_page.request > m_start.givenScript.requests.size())
            note(fmt::format("there is no request {}", *m_page.request));
    }

    void checkFigures() {
        LearnerState state = m_start;
        state.opened = &state;
        // Only whether a planner has a total matters here.
        for (const Planner* planner : plannersFor(m_problem)) state.totals.emplace(planner->id, 0);
        const std::string words = m_page.text + (m_page.task ? m_page.task->text : "");
        for (const std::string& name : unknownPlaceholders(words, m_page, state))
            note(fmt::format("{{{}}} has no value", printable(name)));
    }

    void checkPlanner(const LessonTask& task) {
        const Planner& wanted = **findPlanner(*task.planner);
        if (&wanted != &m_start.solution.planner() && !task.allows(AllowedChange::Planner))
            note(fmt::format("the task asks for the planner {}, but does not allow 'planner'", wanted.id));
        if (wanted.appliesTo && !wanted.appliesTo(m_problem) && !task.allows(AllowedChange::Options))
            note(fmt::format("the planner {} cannot be chosen: {}", wanted.id, wanted.refusal));
    }

    static bool allowsAny(const LessonTask& task, std::initializer_list<AllowedChange> changes) {
        return std::ranges::any_of(changes, [&](AllowedChange change) { return task.allows(change); });
    }

    // Returns a peak that the allowed changes cannot get below.
    Bytes leastPeak(const LessonTask& task) const {
        using enum AllowedChange;
        if (allowsAny(task, {Options, Operators})) return 0;
        const bool changesTensors = allowsAny(task, {Lifetimes, Sizes, Tensors});
        if (task.allows(Order) && m_problem.capabilities.hasDataFlow) {
            const auto order = changesTensors ? fail("not decided") : findOrder(m_problem.document);
            if (!order || !order->proved) return 0;
            Document reordered = m_problem.document;
            applyEdit(reordered, order->edit);
            return buildProblem(std::move(reordered))
                .map([](const Problem& best) { return best.live.peak; })
                .value_or(0);
        }
        if (!changesTensors) return m_problem.live.peak;
        if (m_problem.items.size() != m_problem.blocks.size() || allowsInPlaceOps()) return 0;
        // At best, the largest blocks that may be changed leave the peak altogether.
        const std::vector<BlockId> live = blocksLiveAt(m_problem, m_problem.live.peakStep);
        Bytes rest = m_problem.live.peak;
        for (const BlockId id : firstFew(live, task.mostChanged.value_or(maxTensors)))
            rest -= m_problem.blocks[id].size;
        const bool keepsSizes = !allowsAny(task, {Sizes, Tensors}) && !live.empty();
        return std::max(rest, keepsSizes ? m_problem.blocks[live.front()].size : 0);
    }

    // A changed lifetime or size could then let two tensors share their bytes.
    bool allowsInPlaceOps() const {
        return m_problem.capabilities.hasDataFlow && m_problem.document.options.reuseInForce() != ReuseLevel::None;
    }

    void checkTotal(const LessonTask& task) {
        using enum AllowedChange;
        const bool keepsProblem = !allowsAny(task, {Lifetimes, Sizes, Tensors, Order, Options, Operators});
        const bool hasPins =
            m_problem.document.tensors.any([](const Tensor& tensor) { return tensor.pin.has_value(); });
        Bytes least = hasControlFlow(m_problem.document) ? 0 : leastPeak(task);
        if (keepsProblem && !task.allows(Pins)) least = leastTotalByPlanners(task);
        if (keepsProblem && task.allows(Pins) && !hasPins) {
            const auto best = solve(std::make_shared<const Problem>(m_problem), defaultPlanner());
            if (best && best->boundHolds() && !best->rival()) least = leastMemoryOf(*best).value_or(0);
        }
        if (least > *task.mostTotal) noteOutOfReach("plan", *task.mostTotal, least);
    }

    // Auto may find more with a longer search, so its bound counts and not its plan.
    Bytes leastTotalByPlanners(const LessonTask& task) const {
        const auto problem = std::make_shared<const Problem>(*buildProblem(m_start.given));
        Bytes least = maxBytes;
        for (const Planner* planner : plannersFor(*problem)) {
            const bool isOpen = task.allows(AllowedChange::Planner)
                                    ? task.planner.value_or(std::string(planner->id)) == planner->id
                                    : planner == &m_start.solution.planner();
            const auto solution = isOpen ? solveTrial(problem, *planner) : fail("it cannot be chosen");
            if (!solution || !solution->faults().empty()) continue;
            least = std::min(least,
                             planner->traits.searches ? leastMemoryOf(*solution).value_or(0) : footprintOf(*solution));
        }
        return least == maxBytes ? 0 : least;
    }

    void checkSelection(const LessonTask& task) {
        for (const ItemId item : m_problem.items.ids()) {
            if (nameOf(m_problem, item) == task.selected || groupOf(m_problem, item, GroupBy::Source) == task.selected)
                return;
        }
        if (!allowsAny(task, {AllowedChange::Tensors, AllowedChange::Options, AllowedChange::Operators}))
            note(fmt::format("there is no tensor or source line {} to select", inQuotes(*task.selected)));
    }

    void checkServing(const LessonTask& task) {
        const Script& script = m_start.givenScript;
        if (!m_start.run) {
            note("the task has 'serve', but the page opens no script");
            return;
        }
        std::optional<std::size_t> last;
        for (std::size_t request = 0; request < script.requests.size(); ++request) {
            if (script.requests[request].size && script.requests[request].name == task.served) last = request;
        }
        if (!task.allows(AllowedChange::Allocator)) return;  // The learner may then ask again, for any size.
        if (!last) note(fmt::format("the script has no request {}", inQuotes(*task.served)));
        if (last && !someAllocatorServes(*last))
            note(fmt::format("no allocator can serve {} in this memory", inQuotes(*task.served)));
    }

    // The allocators that have settings are ruled out only if the live bytes alone exceed the memory.
    bool someAllocatorServes(std::size_t request) const {
        const Script& script = m_start.givenScript;
        if (script.config.holes.size() > 1) {
            return std::ranges::any_of(allocatorTypes(), [&](const AllocatorType* type) {
                return type->takes(AllocatorSetting::Holes) &&
                       runScript({switchedTo(*type, script.config), script.requests})->outcomes()[request].address;
            });
        }
        return *script.requests[request].size <= capacityOf(script.config).value_or(maxBytes);
    }

    void checkExercise(const LessonTask& task) {
        if (task.placed && !task.allows(AllowedChange::Pins)) note("the task has 'placed', but does not allow 'pins'");
        if (task.derived && !task.allows(AllowedChange::Lifetimes))
            note("the task has 'derived', but does not allow 'lifetimes'");
        if (task.derived && derivableTensors(m_problem).empty())
            note("the task has 'derived', but the page opens no graph");
        const auto& requests = m_start.givenScript.requests;
        const auto turns = m_start.run ? std::ranges::count_if(
                                             requests, [](const ScriptRequest& each) { return each.size.has_value(); })
                                       : std::ranges::count_if(m_problem.blocks, std::identity(), &Block::size);
        if (task.predicted && std::cmp_greater(*task.predicted, turns))
            note(fmt::format("the task asks for {} right predictions, but there are only {}", *task.predicted, turns));
    }

    const LessonPage& m_page;
    const LearnerState& m_start;
    const Problem& m_problem;
    std::vector<std::string> m_findings;
};

}  // namespace

std::vector<std::string> checkLesson(const Lesson& lesson, const std::string& lessonPath) {
    std::vector<std::string> findings;
    for (std::size_t number = 0; number < lesson.pages.size(); ++number) {
        const LessonPage& page = lesson.pages[number];
        const auto note = [&](const std::string& finding) {
            findings.push_back(fmt::format("page {}: {}", number + 1, finding));
        };
        const Status checked = openPage(lesson, number, lessonPath).and_then([&](const PageContent& given) {
            return withLearnerState(given, given, {.step = page.step}, [&](const LearnerState& start) {
                std::ranges::for_each(PageChecker(page, start).run(), note);
            });
        });
        if (!checked && page.opensSomething()) note(checked.error().message);
    }
    return findings;
}

}  // namespace stowage
