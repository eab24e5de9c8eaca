#include "core/lesson/marking.h"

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
        found.note(AllowedChange::Sizes, was.size != is.size);
        found.note(AllowedChange::Pins, was.pin != is.pin);
        if (was == is) --found.changedTensors;
    }
    return found;
}

std::string objectionToScript(const LessonTask& task, const Script& given, const Script& now) {
    if (std::ranges::count(task.allowed, AllowedChange::Allocator) > 0) {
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
    if (task.served && learner.run) {
        if (std::string objection = objectionToScript(task, learner.givenScript, learner.run->script());
            !objection.empty())
            return objection;
    }
    const LearnerChanges changes = changesBetween(learner.given, learner.solution.problem().document);
    for (const AllowedChange change : changes.kinds) {
        if (std::ranges::count(task.allowed, change) == 0)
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

}  // namespace

Marking mark(const LessonTask& task, const LearnerState& learner) {
    if (std::string objection = objectionTo(task, learner); !objection.empty())
        return {.objection = std::move(objection)};
    const Solution& solution = learner.solution;
    const Profile& live = solution.problem().live;
    return {.done = footprintOf(solution) <= task.mostTotal.value_or(maxBytes) &&
                    live.peak <= task.mostPeak.value_or(maxBytes) && (!task.mostTotal || solution.faults().empty()) &&
                    (!task.planner || task.planner == solution.planner().id) &&
                    (!task.selected || isSelected(*task.selected, learner)) &&
                    (!task.atPeak || live.at(learner.step) == live.peak) &&
                    (!task.served || (learner.run && isServed(*task.served, *learner.run)))};
}

}  // namespace stowage
