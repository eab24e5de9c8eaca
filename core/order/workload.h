#pragma once

#include "core/order/precedence.h"

namespace stowage::order {

enum class BufferId : std::uint32_t {};

// A tensor with all its views. It is live from its first user to its last.
struct Buffer {
    Bytes size = 0;
    bool fromStart = false;
    bool toEnd = false;
    std::vector<TaskId> users;  // Ascending.
};

// The result needs no bytes of its own if one of these inputs ends with the task.
struct Overwrite {
    BufferId result{};
    std::vector<BufferId> inputs;
};

struct Task {
    std::vector<TaskId> before;
    std::vector<TaskId> after;
    std::vector<BufferId> buffers;
    std::vector<Overwrite> overwrites;
    Bytes transient = 0;  // The most that it needs of what begins and ends within it.
};

class TaskSet {
public:
    explicit TaskSet(std::size_t count) : m_words((count + 63) / 64) {}

    bool contains(TaskId task) const { return (m_words[indexOf(task) / 64] >> indexOf(task) % 64 & 1U) != 0; }
    void toggle(TaskId task) { m_words[indexOf(task) / 64] ^= std::uint64_t{1} << indexOf(task) % 64; }

private:
    std::vector<std::uint64_t> m_words;
};

// What a task adds to the live bytes while it runs, and for good.
struct Effect {
    Bytes during = 0;
    Bytes after = 0;
};

// A graph reduced to what its peak depends on. The live bytes follow from which tasks are done, whatever their order
// was, and they are never more than the real ones. Tasks are numbered in a valid order.
struct Workload {
    IdVector<TaskId, Task> tasks;
    IdVector<BufferId, Buffer> buffers;
    Bytes liveAtStart = 0;

    Effect effectOf(TaskId id, const TaskSet& done) const;
    Bytes peakOf(const Order& order) const;

    // No order has a lower peak.
    Bytes floor() const;
};

Workload workloadOf(const Problem& problem, const Precedence& precedence);

// Some of a workload's tasks, renumbered.
struct Stage {
    Workload workload;
    Order tasks;
};

// Cuts at every task that all others must precede or follow, so that each stage can be ordered alone. Tasks that
// only make constants, which would hide such bottlenecks, are in none.
std::vector<Stage> stagesOf(const Workload& whole);

}  // namespace stowage::order
