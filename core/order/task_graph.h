#pragma once

#include "core/order/precedence.h"

namespace stowage::order {

enum class AllocationId : std::uint32_t {};

// A tensor with all its views. It is live from its first user to its last.
struct Allocation {
    Bytes size = 0;
    bool fromStart = false;
    bool toEnd = false;
    std::vector<TaskId> users;  // The list is ascending.
};

// A chance to run in place: the result needs no bytes of its own if the task is the last user of one of the inputs.
struct Overwrite {
    AllocationId result{};
    std::vector<AllocationId> inputs;
};

struct Task {
    std::vector<TaskId> predecessors;
    std::vector<TaskId> successors;
    std::vector<AllocationId> allocations;
    std::vector<Overwrite> overwrites;
    Bytes innerPeak = 0;  // The peak of the tensors and workspaces that live only inside the task.
};

class TaskSet {
public:
    explicit TaskSet(std::size_t count) : m_words((count + 63) / 64) {}

    bool contains(TaskId task) const { return (m_words[indexOf(task) / 64] >> indexOf(task) % 64 & 1U) != 0; }
    void toggle(TaskId task) { m_words[indexOf(task) / 64] ^= std::uint64_t{1} << indexOf(task) % 64; }
    auto operator<=>(const TaskSet&) const = default;

private:
    std::vector<std::uint64_t> m_words;
};

// What a task adds to the live bytes while it runs, and what remains added after it.
struct LiveChange {
    Bytes during = 0;
    Bytes remaining = 0;
};

// A graph reduced to what its peak depends on. Its live bytes depend only on the set of finished tasks, and never
// exceed those of the real graph. The tasks are numbered in a valid order.
struct TaskGraph {
    IdVector<TaskId, Task> tasks;
    IdVector<AllocationId, Allocation> allocations;
    Bytes liveAtStart = 0;

    LiveChange changeBy(TaskId id, const TaskSet& done) const;
    Bytes peakOf(const TaskOrder& order) const;

    // No order has a lower peak.
    Bytes lowerBound() const;
};

TaskGraph taskGraphOf(const Problem& problem, const Precedence& precedence);

// A part of a task graph, renumbered, with the ids that its tasks have in the whole.
struct Section {
    TaskGraph graph;
    TaskOrder tasks;
};

// Cuts the graph at every task that all the others must precede or follow, so that each section can be ordered alone.
// Tasks that only make constants would hide such cuts, so they are in no section.
std::vector<Section> sectionsOf(const TaskGraph& whole);

}  // namespace stowage::order
