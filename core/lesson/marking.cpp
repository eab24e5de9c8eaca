#include "core/lesson/marking.h"

#include "core/lesson/guesses.h"
#include "core/lower/grouping.h"
#include "core/model/name_table.h"
#include "core/verify/verdict.h"

#include <set>

namespace stowage {
namespace {

struct LearnerChanges {
    std::set<AllowedChange> kinds;
    std::size_t changedTensors = 0;

    void note(AllowedChange change, bool differs) {
        if (differs) kinds.insert(change);
    }
};

// Describes what each op is and what it connects, whatever their order.
std::multiset<std::string> signaturesOf(const Document& document) {
    std::multiset<std::string> signatures;
    for (const Op& op : document.ops) {
        std::string text = fmt::format("{} {} {} {}", op.type, op.view, static_cast<int>(op.inPlace),
                                       fusionKindWords[fusionKindOf(op)]);
        for (const TensorId input : op.inputs) text += "\n<" + document.tensors[input].name;
        for (const TensorId output : op.outputs) text += "\n>" + document.tensors[output].name;
        signatures.insert(std::move(text));
    }
    return signatures;
}

LearnerChanges changesBetween(const Document& given, const Document& now) {
    LearnerChanges found;
    Options options = now.options;
    options.planner = given.options.planner;
    found.note(AllowedChange::Options, options != given.options);
    found.note(AllowedChange::Planner, now.options.planner != given.options.planner);
    found.note(AllowedChange::Tensors, now.tensors.size() != given.tensors.size());

    for (const OpId id : given.ops.ids()) {
        const bool moved = indexOf(id) >= now.ops.size() || now.ops[id].name != given.ops[id].name;
        found.note(AllowedChange::Order, moved);
        found.note(AllowedChange::Sizes, !moved && now.ops[id].workspace != given.ops[id].workspace);
    }
    // Removing a tensor takes it out of its ops too, which is no change of its own.
    found.note(AllowedChange::Operators,
               now.ops.size() != given.ops.size() ||
                   (now.tensors.size() >= given.tensors.size() && signaturesOf(now) != signaturesOf(given)));
    const auto names = TensorNames::filled(now.tensors);
    found.changedTensors = now.tensors.size();  // The unchanged ones are subtracted below.
    for (const Tensor& was : given.tensors) {
        const auto id = names.find(was.name);
        found.note(AllowedChange::Tensors, !id);
        if (!id) {
            ++found.changedTensors;
            continue;
        }
        const Tensor& is = now.tensors[*id];
        found.note(AllowedChange::Lifetimes, was.first != is.first || was.last != is.last);
        found.note(AllowedChange::Sizes, sizeOf(was) != sizeOf(is));
        found.note(AllowedChange::Tensors, was.role != is.role || was.alignment != is.alignment ||
                                               was.recordedOffset != is.recordedOffset ||
                                               given.pools[was.pool] != now.pools[is.pool] ||
                                               was.details->viewOf.has_value() != is.details->viewOf.has_value());
        found.note(AllowedChange::Pins, was.pin != is.pin);
        if (was == is) --found.changedTensors;
    }
    return found;
}

std::string objectionToScript(const LessonTask& task, const Script& given, const Script& now) {
    if (task.allows(AllowedChange::Allocator)) {
        const bool keepsHoles = given.config.holes.size() <= 1 || (now.config.type->takes(AllocatorSetting::Holes) &&
                                                                   now.config.holes == given.config.holes);
        const bool keepsMemory = keepsHoles && capacityOf(now.config) == capacityOf(given.config);
        return keepsMemory && now.requests == given.requests ? ""
                                                             : "Keep the memory and the requests as they were given.";
    }
    const auto allocationsOf = [](const Script& script) {
        std::multiset<std::pair<std::string, Bytes>> allocations;
        for (const ScriptRequest& request : script.requests) {
            if (request.size) allocations.emplace(request.name, *request.size);
        }
        return allocations;
    };
    const bool isKept =
        servesAlike(now.config, given.config) && std::ranges::includes(allocationsOf(now), allocationsOf(given));
    return isKept ? "" : "Keep the space, and every allocation that the script came with.";
}

std::string objectionTo(const LessonTask& task, const LearnerState& learner) {
    if (task.predicted && learner.run && !learner.givenScript.requests.empty()) {
        const Script& script = learner.run->script();
        if (script.requests != learner.givenScript.requests || !servesAlike(script.config, learner.givenScript.config))
            return "Keep the allocator and the requests as they were given.";
    }
    if (task.served && learner.run) {
        if (std::string objection = objectionToScript(task, learner.givenScript, learner.run->script());
            !objection.empty())
            return objection;
    }
    const LearnerChanges changes = changesBetween(learner.given, learner.solution.problem().document);
    for (const AllowedChange change : changes.kinds) {
        if (!task.allows(change))
            return fmt::format("This task leaves the {} alone. Undo that change.", allowedChangeWords[change]);
    }
    if (changes.changedTensors > task.mostChanged.value_or(maxTensors))
        return fmt::format("Change only {}.", counted(*task.mostChanged, "tensor"));
    return {};
}

bool isSelected(std::string_view wanted, const LearnerState& learner) {
    const Problem& problem = learner.solution.problem();
    const auto matches = [&](ItemId item) {
        return nameOf(problem, item) == wanted || groupOf(problem, item, GroupBy::Source) == wanted;
    };
    return !learner.selected.empty() && std::ranges::all_of(learner.selected, matches);
}

bool isServed(std::string_view name, const ScriptRun& run) {
    for (std::size_t request = run.outcomes().size(); request-- > 0;) {
        const ScriptRequest& asked = run.script().requests[request];
        if (asked.size && asked.name == name) return run.mistakes().empty() && run.outcomes()[request].address;
    }
    return false;
}

std::string shortfallInPlacing(const Solution& solution) {
    const auto left = std::ranges::count_if(solution.problem().blocks,
                                            [](const Block& block) { return block.size > 0 && !block.pin; });
    if (left > 0)
        return fmt::format("{} of {} boxes are placed.", std::ssize(solution.problem().blocks) - left,
                           solution.problem().blocks.size());
    return solution.faults().empty() ? "" : "Some boxes overlap.";
}

std::string shortfallInDeriving(const Problem& problem) {
    const std::vector<TensorId> tensors = derivableTensors(problem);
    const auto right = std::ranges::count_if(tensors, [&](TensorId id) {
        const Tensor& tensor = problem.graph.tensors[id];
        return tensor.first && tensor.last && !faultInLifetime(problem, id, {*tensor.first, *tensor.last});
    });
    return right > 0 && right == std::ssize(tensors)
               ? ""
               : fmt::format("{} of {} lifetimes are right.", right, tensors.size());
}

std::size_t rightGuessesOf(const LearnerState& learner) {
    if (!learner.givenScript.requests.empty()) return learner.run ? countRight(learner.guesses, *learner.run) : 0;
    const Solution& solution = learner.solution;
    return countRight(learner.guesses, solution.plan(),
                      Replay(solution.problem(), solution.plan(), solution.planner()));
}

// Names the first check that does not hold, or returns nothing.
std::string shortfallOf(const LessonTask& task, const LearnerState& learner) {
    const Solution& solution = learner.solution;
    const Profile& live = solution.problem().live;
    if (std::string why = task.placed ? shortfallInPlacing(solution) : ""; !why.empty()) return why;
    if (std::string why = task.derived ? shortfallInDeriving(solution.problem()) : ""; !why.empty()) return why;
    if (task.mostTotal && !solution.faults().empty()) return "The plan has faults.";
    if (footprintOf(solution) > task.mostTotal.value_or(maxBytes))
        return fmt::format("The plan takes {}.", formatBytesInFull(footprintOf(solution)));
    if (live.peak > task.mostPeak.value_or(maxBytes))
        return fmt::format("The peak is {}.", formatBytesInFull(live.peak));
    if (task.planner && task.planner != solution.planner().id)
        return fmt::format("The planner is {}.", solution.planner().title);
    if (task.selected && !isSelected(*task.selected, learner)) return "The right tensor is not selected.";
    if (task.atPeak && live.at(learner.step) != live.peak) return fmt::format("Step {} is not the peak.", learner.step);
    if (const std::size_t right = task.predicted ? rightGuessesOf(learner) : 0; right < task.predicted)
        return fmt::format("{} of the {} right predictions that it needs were made.", right, *task.predicted);
    if (task.served && !(learner.run && isServed(*task.served, *learner.run)))
        return fmt::format("{} is not served.", *task.served);
    return {};
}

}  // namespace

std::vector<TensorId> derivableTensors(const Problem& problem) {
    std::vector<TensorId> tensors;
    for (const TensorId id : problem.needed.ids()) {
        if (problem.needed[id] && indexOf(id) < problem.document.tensors.size() && findItem(problem, id))
            tensors.push_back(id);
    }
    return tensors;
}

std::optional<std::string> faultInLifetime(const Problem& problem, TensorId tensor, Lifetime drawn) {
    const Lifetime needed = *problem.needed[tensor];
    const std::optional<Role> role = problem.graph.tensors[tensor].role;
    if (drawn.first < needed.first) return "it starts before anything writes it";
    if (drawn.first > needed.first)
        return role == Role::Input ? "an input is there from the first step"
                                   : "it needs its bytes at the step that writes it";
    if (drawn.last < needed.last)
        return role == Role::Output ? "an output stays to the last step" : "a later operator still needs it";
    if (drawn.last > needed.last) return "it goes on after its last use";
    return std::nullopt;
}

Marking mark(const LessonTask& task, const LearnerState& learner) {
    if (std::string objection = objectionTo(task, learner); !objection.empty())
        return {.objection = std::move(objection)};
    const std::string shortfall = shortfallOf(task, learner);
    return {.done = shortfall.empty(), .shortfall = shortfall};
}

}  // namespace stowage
