#include "core/lesson/marking.h"

#include "core/explain/category.h"
#include "core/model/name_table.h"

#include <set>

namespace stowage {
namespace {

struct Departures {
    std::set<Liberty> taken;
    std::size_t changedTensors = 0;

    void note(Liberty liberty, bool differs) {
        if (differs) taken.insert(liberty);
    }
};

Departures departuresOf(const Document& given, const Document& now) {
    Departures found;
    Options options = now.options;
    options.planner = given.options.planner;
    options.reorder = given.options.reorder;
    found.note(Liberty::Options, options != given.options);
    found.note(Liberty::Planner, now.options.planner != given.options.planner);
    found.note(Liberty::Tensors, now.tensors.size() != given.tensors.size());

    for (const OpId id : given.ops.ids()) {
        const bool moved = indexOf(id) >= now.ops.size() || now.ops[id].name != given.ops[id].name;
        found.note(Liberty::Order, moved);
        found.note(Liberty::Sizes, !moved && now.ops[id].workspace != given.ops[id].workspace);
    }
    const auto names = TensorNames::filled(now.tensors);
    found.changedTensors = now.tensors.size();  // Less those that are as given.
    for (const Tensor& was : given.tensors) {
        const auto id = names.find(was.name);
        found.note(Liberty::Tensors, !id);
        if (!id) {
            ++found.changedTensors;
            continue;
        }
        const Tensor& is = now.tensors[*id];
        found.note(Liberty::Lifetimes, was.first != is.first || was.last != is.last);
        found.note(Liberty::Sizes, was.size != is.size);
        found.note(Liberty::Pins, was.pin != is.pin);
        if (was == is) --found.changedTensors;
    }
    return found;
}

std::string objectionTo(const LessonTask& task, const Desk& desk) {
    const auto allocationsOf = [](const BuddyScript& script) {
        std::multiset<std::pair<std::string, Bytes>> allocations;
        for (const BuddyRequest& request : script.requests) {
            if (request.size) allocations.emplace(request.name, *request.size);
        }
        return allocations;
    };
    if (task.served && (desk.run.config() != desk.givenScript.config ||
                        !std::ranges::includes(allocationsOf(desk.run.script()), allocationsOf(desk.givenScript))))
        return "Keep the space, and every allocation that the script came with.";

    const Departures departures = departuresOf(desk.given, desk.solution.problem().source);
    for (const Liberty liberty : departures.taken) {
        if (std::ranges::count(task.allowed, liberty) == 0)
            return fmt::format("This task leaves the {} alone. Undo that change.", libertyWords[liberty]);
    }
    if (departures.changedTensors > task.mostChanged.value_or(maxTensors))
        return fmt::format("Change only {}.", counted(*task.mostChanged, "tensor"));
    return {};
}

bool isSelected(std::string_view wanted, const Desk& desk) {
    const Problem& problem = desk.solution.problem();
    const auto matches = [&](ItemId item) {
        return nameOf(problem, item) == wanted || categoryOf(problem, item, GroupBy::Source) == wanted;
    };
    return !desk.selected.empty() && std::ranges::all_of(desk.selected, matches);
}

bool isServed(std::string_view name, const BuddyRun& run) {
    for (std::size_t request = run.outcomes().size(); request-- > 0;) {
        const BuddyRequest& asked = run.script().requests[request];
        if (asked.size && asked.name == name) return run.mistakes().empty() && run.outcomes()[request].address;
    }
    return false;
}

}  // namespace

Marking mark(const LessonTask& task, const Desk& desk) {
    if (std::string objection = objectionTo(task, desk); !objection.empty()) return {.objection = std::move(objection)};
    const Solution& solution = desk.solution;
    const Profile& live = solution.problem().live;
    return {.done = solution.total() <= task.mostTotal.value_or(maxBytes) &&
                    live.peak <= task.mostPeak.value_or(maxBytes) && (!task.mostTotal || solution.faults().empty()) &&
                    (!task.planner || task.planner == solution.planner().id) &&
                    (!task.selected || isSelected(*task.selected, desk)) &&
                    (!task.atPeak || live.at(desk.step) == live.peak) &&
                    (!task.served || isServed(*task.served, desk.run))};
}

}  // namespace stowage
