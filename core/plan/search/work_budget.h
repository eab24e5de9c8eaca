#pragma once

#include <cstdint>
#include <functional>
#include <utility>

// The searches behind the `auto` planner.
namespace stowage::search {

// Work is counted, never timed, so that a search goes the same way on every machine. A unit is a nanosecond or two.
using Work = std::int64_t;

class WorkBudget {
public:
    // The budget polls `interrupted` now and then. Once that returns true, the search must stop, and its result is no
    // longer repeatable.
    explicit WorkBudget(Work limit, std::function<bool()> interrupted = {})
        : m_limit(limit), m_interrupted(std::move(interrupted)) {}

    void spend(Work work) { m_spent += work; }
    Work spent() const { return m_spent; }

    // Whether another attempt may start. One that has started runs on past the limit, unless it is interrupted.
    bool allowsMore() { return m_spent < m_limit && !isInterrupted(); }

    bool isInterrupted() {
        constexpr Work pollInterval = 100'000;
        if (!m_wasInterrupted && m_interrupted && m_spent >= m_nextPoll) {
            m_nextPoll = m_spent + pollInterval;
            m_wasInterrupted = m_interrupted();
        }
        return m_wasInterrupted;
    }

private:
    Work m_limit;
    std::function<bool()> m_interrupted;
    Work m_spent = 0;
    Work m_nextPoll = 0;
    bool m_wasInterrupted = false;
};

}  // namespace stowage::search
