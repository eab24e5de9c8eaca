#include "core/classroom/exercises.h"

#include "core/base/rng.h"
#include "core/io/export.h"
#include "core/lesson/guesses.h"
#include "core/lesson/marking.h"
#include "core/model/graph_edits.h"

namespace stowage {
namespace {

constexpr Bytes exerciseUnit = 1024;

struct Drawn {
    std::string title;
    LessonPage page;
    PageWork answer;
};

std::int64_t between(Rng& rng, std::int64_t least, std::int64_t most) {
    return least + static_cast<std::int64_t>(rng.below(most - least + 1));
}

Document randomBoxes(Rng& rng, std::size_t count) {
    constexpr Step lastStep = 7;
    Document document{.name = "exercise"};
    for (std::size_t index = 0; index < count; ++index) {
        const Bytes size = between(rng, 1, 6) * exerciseUnit;
        const Step first = between(rng, 0, lastStep - 1);
        const Step last = std::min(first + between(rng, 1, 4), lastStep);
        document.tensors.append({.name = nthRequestName(index), .size = size, .first = first, .last = last});
    }
    return document;
}

Solution plannedBy(Document document, std::string_view planner) {
    document.options.planner = planner;
    return *solve(std::move(document), {.threads = 1});
}

// Draws until placing the largest first, each as low as it goes, misses the optimum.
Drawn drawPlacing(Rng& rng) {
    Document document = randomBoxes(rng, 7);
    while (plannedBy(document, "openvino").total() <= plannedBy(document, "auto").total())
        document = randomBoxes(rng, 7);
    const Solution best = plannedBy(document, "auto");
    Document answer = document;
    for (const TensorId id : answer.tensors.ids())
        answer.tensors.edit(id).pin = best.placementOf(*findItem(best.problem(), id)).offset;
    return {
        "Place it yourself",
        {.content = jsonOf(document),
         .view = "place",
         .text =
             "Each box must lie over its steps, and you choose its offset. Boxes that share a step must not overlap.",
         .task = LessonTask{.text = fmt::format("Place all the boxes within {}.", formatBytes(best.total())),
                            .done = "No plan is smaller, and placing the largest first would have needed more.",
                            .allowed = {AllowedChange::Pins},
                            .mostTotal = best.total(),
                            .placed = true}},
        {.content = jsonOf(answer)}};
}

LessonTask predictionTask(std::string_view what, std::size_t count) {
    return {.text = fmt::format("Predict where each {} lands. You may get one wrong.", what),
            .done = "You can run this rule in your head.",
            .predicted = count - 1};
}

// Draws until some box drops into a gap under an earlier one.
Drawn drawPlannerPrediction(Rng& rng) {
    while (true) {
        Document document = randomBoxes(rng, 6);
        document.options.planner = "openvino";
        const Solution solution = plannedBy(document, "openvino");
        const Replay replay(solution.problem(), solution.plan(), solution.planner());
        PageWork answer;
        bool fillsGap = false;
        for (std::size_t turn = 0; turn < replay.size(); ++turn) {
            answer.guesses[turn] = rightGuess(solution.plan(), replay, turn);
            fillsGap = fillsGap || replay.decision(turn).gaps.back().range.end != openEnd;
        }
        if (!fillsGap) continue;
        return {
            "Predict a planner",
            {.content = jsonOf(document),
             .view = "plan",
             .text = "This planner takes the largest box first, and of equal ones the earliest. It puts each at the "
                     "lowest offset where it overlaps no box that is placed already.",
             .task = predictionTask("box", replay.size())},
            answer};
    }
}

// Draws until the chosen rule and another one come to differ.
Drawn drawAllocatorPrediction(Rng& rng) {
    constexpr std::size_t allocations = 6;
    const std::size_t rule = rng.below(4);
    while (true) {
        Script script{{.type = allocatorTypes()[rule]}};
        while (script.config.holes.size() < 5) script.config.holes.push_back(between(rng, 2, 12) * 50 * exerciseUnit);
        for (std::size_t index = 0; index < allocations; ++index) {
            if (index == 4) script.requests.push_back({nthRequestName(rng.below(3))});
            script.requests.push_back({nthRequestName(index), between(rng, 6, 42) * 10 * exerciseUnit});
        }
        const RunPtr run = runScript(script);
        const RunPtr other =
            runScript({switchedTo(*allocatorTypes()[rule == 0 ? 2 : 0], script.config), script.requests});
        if (!firstDifference(std::array{run, other}) || (!run->failures().empty() && run->failures().front() < 5))
            continue;
        PageWork answer;
        for (std::size_t request = 0; request < script.requests.size(); ++request) {
            if (script.requests[request].size) answer.guesses[request] = rightGuess(*run, request);
        }
        const AllocatorType& type = *script.config.type;
        const bool comparesHoles = rule >= 2;
        return {"Predict an allocator",
                {.content = jsonOf(script),
                 .view = "allocators",
                 .text = fmt::format("The allocator is {}. {}, at its low end.{}", lowerCased(type.title), type.summary,
                                     comparesHoles ? " Of equal holes it takes the lowest." : ""),
                 .task = predictionTask("request", allocations)},
                answer};
    }
}

// A chain of ops, of which two also read an earlier result.
Drawn drawDerivation(Rng& rng) {
    constexpr std::size_t ops = 7;
    const auto typeNamed = [](std::string_view name) { return *std::ranges::find(opTypes(), name, &OpType::name); };
    Document document{.name = "exercise", .options = {.reuse = ReuseLevel::None}};
    const std::array joins{static_cast<std::size_t>(between(rng, 2, 3)),
                           static_cast<std::size_t>(between(rng, 4, ops - 1))};
    for (std::size_t step = 0; step < ops; ++step) {
        const bool isJoin = std::ranges::count(joins, step) > 0;
        const OpType type = typeNamed(isJoin ? std::array{"Add", "Concat"}[rng.below(2)]
                                             : std::array{"Conv", "Relu", "Pool"}[rng.below(3)]);
        applyEdit(document, *additionOfOp(document, type, {}));
        if (isJoin)
            applyEdit(document,
                      *connectionOf(document, static_cast<TensorId>(rng.below(step - 1)), static_cast<OpId>(step)));
    }
    const Problem problem = *buildProblem(document);
    Document answer = document;
    for (const TensorId id : derivableTensors(problem)) {
        answer.tensors.edit(id).first = problem.needed[id]->first;
        answer.tensors.edit(id).last = problem.needed[id]->last;
    }
    return {
        "Derive the lifetimes",
        {.content = jsonOf(document),
         .view = "derive",
         .text = "One operator runs at each step. A tensor lives from the step that writes it to the last step that "
                 "reads it, both included. The input is there from the first step.",
         .task = LessonTask{.text = "Draw the lifetime of every tensor.",
                            .done = "A connection that skips operators keeps its tensor alive across all of them.",
                            .allowed = {AllowedChange::Lifetimes},
                            .derived = true}},
        {.content = jsonOf(answer)}};
}

}  // namespace

Exercise makeExercise(ExerciseKind kind, std::uint64_t seed) {
    constexpr std::array generators{drawPlacing, drawPlannerPrediction, drawAllocatorPrediction, drawDerivation};
    Rng rng(seed);
    Drawn drawn = generators[static_cast<std::size_t>(kind)](rng);
    const Lesson lesson{fmt::format("{}, number {}", drawn.title, seed), {std::move(drawn.page)}};
    Exercise exercise{lesson, lesson};
    exercise.answer.work[0] = std::move(drawn.answer);
    return exercise;
}

}  // namespace stowage
