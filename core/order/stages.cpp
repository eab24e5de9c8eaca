#include "core/order/workload.h"

#include <map>

namespace stowage::order {
namespace {

Order weightyTasks(const Workload& whole) {
    Order weighty;
    TaskSet isWeighty(whole.tasks.size());
    for (const TaskId id : whole.tasks.ids()) {
        const Task& task = whole.tasks[id];
        const auto weighs = [&](TaskId earlier) { return isWeighty.contains(earlier); };
        if (task.buffers.empty() && task.transient == 0 && std::ranges::none_of(task.before, weighs)) continue;
        weighty.push_back(id);
        isWeighty.toggle(id);
    }
    return weighty;
}

std::optional<TaskId> positionIn(std::span<const TaskId> tasks, TaskId task) {
    const auto found = std::ranges::lower_bound(tasks, task);
    return found != tasks.end() && *found == task ? std::optional(static_cast<TaskId>(found - tasks.begin()))
                                                  : std::nullopt;
}

// Of ascending tasks, those that are among `tasks`, by their positions there.
std::vector<TaskId> positionsIn(std::span<const TaskId> tasks, std::span<const TaskId> some) {
    std::vector<TaskId> positions;
    for (auto task = std::ranges::lower_bound(some, tasks.front()); task != some.end() && *task <= tasks.back();
         ++task) {
        if (const auto position = positionIn(tasks, *task)) positions.push_back(*position);
    }
    return positions;
}

// A task is a bottleneck if each earlier one has a successor no later than it, and each later one a predecessor no
// earlier.
std::vector<bool> bottlenecksAmong(const Workload& whole, const Order& tasks) {
    std::vector<bool> bottlenecks(tasks.size());
    std::size_t reach = 0;
    for (std::size_t at = 0; at < tasks.size(); ++at) {
        bottlenecks[at] = reach <= indexOf(tasks[at]);
        const std::vector<TaskId>& after = whole.tasks[tasks[at]].after;
        reach = std::max(reach, after.empty() ? whole.tasks.size() : indexOf(after.front()));
    }
    std::ptrdiff_t back = std::ssize(tasks);
    for (std::ptrdiff_t at = back - 1; at >= 0; --at) {
        if (back < at) bottlenecks[at] = false;
        const std::vector<TaskId> before = positionsIn(tasks, whole.tasks[tasks[at]].before);
        back = std::min(back, before.empty() ? -1 : static_cast<std::ptrdiff_t>(before.back()));
    }
    return bottlenecks;
}

Stage stageOf(const Workload& whole, std::span<const TaskId> tasks, Bytes liveAtStart) {
    Stage stage{.workload = {.liveAtStart = liveAtStart}, .tasks = {tasks.begin(), tasks.end()}};
    std::map<BufferId, BufferId> ids;
    const auto own = [&](BufferId id) {
        const auto [entry, isNew] = ids.try_emplace(id);
        const Buffer& buffer = whole.buffers[id];
        if (isNew)
            entry->second = stage.workload.buffers.append(
                {buffer.size, buffer.fromStart || buffer.users.front() < tasks.front(),
                 buffer.toEnd || buffer.users.back() > tasks.back(), positionsIn(tasks, buffer.users)});
        return entry->second;
    };
    for (const TaskId id : tasks) {
        Task task = whole.tasks[id];
        task.before = positionsIn(tasks, task.before);
        task.after = positionsIn(tasks, task.after);
        std::ranges::transform(task.buffers, task.buffers.begin(), own);
        for (Overwrite& overwrite : task.overwrites) {
            overwrite.result = own(overwrite.result);
            std::ranges::transform(overwrite.inputs, overwrite.inputs.begin(), own);
        }
        stage.workload.tasks.append(std::move(task));
    }
    return stage;
}

}  // namespace

std::vector<Stage> stagesOf(const Workload& whole) {
    const Order tasks = weightyTasks(whole);
    const std::vector<bool> bottlenecks = bottlenecksAmong(whole, tasks);
    std::vector<Stage> stages;
    TaskSet done(whole.tasks.size());
    Bytes live = whole.liveAtStart;
    for (std::size_t first = 0, at = 0; at < tasks.size(); ++at) {
        if (!bottlenecks[at] && at + 1 < tasks.size()) continue;
        stages.push_back(stageOf(whole, std::span(tasks).subspan(first, at + 1 - first), live));
        for (; first <= at; ++first) {
            live += whole.effectOf(tasks[first], done).after;
            done.toggle(tasks[first]);
        }
    }
    return stages;
}

}  // namespace stowage::order
