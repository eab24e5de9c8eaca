#include "core/order/task_graph.h"

#include <map>

namespace stowage::order {
namespace {

TaskOrder tasksThatAffectPeak(const TaskGraph& whole) {
    TaskOrder tasks;
    TaskSet affectsPeak(whole.tasks.size());
    for (const TaskId id : whole.tasks.ids()) {
        const Task& task = whole.tasks[id];
        const auto affects = [&](TaskId earlier) { return affectsPeak.contains(earlier); };
        if (task.allocations.empty() && task.innerPeak == 0 && std::ranges::none_of(task.predecessors, affects))
            continue;
        tasks.push_back(id);
        affectsPeak.toggle(id);
    }
    return tasks;
}

// Returns the positions in `tasks` of those of `some` that occur there. Both lists are ascending.
std::vector<TaskId> positionsIn(std::span<const TaskId> tasks, std::span<const TaskId> some) {
    std::vector<TaskId> positions;
    for (auto task = std::ranges::lower_bound(some, tasks.front()); task != some.end() && *task <= tasks.back();
         ++task) {
        const auto found = std::ranges::lower_bound(tasks, *task);
        if (*found == *task) positions.push_back(static_cast<TaskId>(found - tasks.begin()));
    }
    return positions;
}

// A task is a cut point if each earlier task has a successor no later than it, and each later task has a predecessor no
// earlier than it.
std::vector<bool> cutPointsAmong(const TaskGraph& whole, const TaskOrder& tasks) {
    std::vector<bool> cutPoints(tasks.size());
    std::size_t reach = 0;
    for (std::size_t at = 0; at < tasks.size(); ++at) {
        cutPoints[at] = reach <= indexOf(tasks[at]);
        const std::vector<TaskId>& successors = whole.tasks[tasks[at]].successors;
        reach = std::max(reach, successors.empty() ? whole.tasks.size() : indexOf(successors.front()));
    }
    std::ptrdiff_t back = std::ssize(tasks);
    for (std::ptrdiff_t at = back - 1; at >= 0; --at) {
        if (back < at) cutPoints[at] = false;
        const std::vector<TaskId> predecessors = positionsIn(tasks, whole.tasks[tasks[at]].predecessors);
        back = std::min(back, predecessors.empty() ? -1 : static_cast<std::ptrdiff_t>(predecessors.back()));
    }
    return cutPoints;
}

Section sectionOf(const TaskGraph& whole, std::span<const TaskId> tasks, Bytes liveAtStart) {
    Section section{.graph = {.liveAtStart = liveAtStart}, .tasks = {tasks.begin(), tasks.end()}};
    std::map<AllocationId, AllocationId> ids;
    const auto renumbered = [&](AllocationId id) {
        const auto [entry, isNew] = ids.try_emplace(id);
        const Allocation& allocation = whole.allocations[id];
        if (isNew)
            entry->second = section.graph.allocations.append(
                {allocation.size, allocation.fromStart || allocation.users.front() < tasks.front(),
                 allocation.toEnd || allocation.users.back() > tasks.back(), positionsIn(tasks, allocation.users)});
        return entry->second;
    };
    for (const TaskId id : tasks) {
        Task task = whole.tasks[id];
        task.predecessors = positionsIn(tasks, task.predecessors);
        task.successors = positionsIn(tasks, task.successors);
        std::ranges::transform(task.allocations, task.allocations.begin(), renumbered);
        for (Overwrite& overwrite : task.overwrites) {
            overwrite.result = renumbered(overwrite.result);
            std::ranges::transform(overwrite.inputs, overwrite.inputs.begin(), renumbered);
        }
        section.graph.tasks.append(std::move(task));
    }
    return section;
}

}  // namespace

std::vector<Section> sectionsOf(const TaskGraph& whole) {
    const TaskOrder tasks = tasksThatAffectPeak(whole);
    const std::vector<bool> cutPoints = cutPointsAmong(whole, tasks);
    std::vector<Section> sections;
    TaskSet done(whole.tasks.size());
    Bytes live = whole.liveAtStart;
    for (std::size_t first = 0, at = 0; at < tasks.size(); ++at) {
        if (!cutPoints[at] && at + 1 < tasks.size()) continue;
        sections.push_back(sectionOf(whole, std::span(tasks).subspan(first, at + 1 - first), live));
        for (; first <= at; ++first) {
            live += whole.changeBy(tasks[first], done).remaining;
            done.toggle(tasks[first]);
        }
    }
    return sections;
}

}  // namespace stowage::order
