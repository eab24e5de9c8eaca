#pragma once

#include "core/verify/happens_before.h"
#include "core/verify/symbolic_memory.h"

namespace stowage {

// Records the events of a symbolic run. The events inside a loop or a choice fall into phases, and each phase ends
// before the next begins.
class RunHistory {
public:
    using Event = SymbolicMemory::Event;

    struct Position {
        Event parent = SymbolicMemory::outside;
        std::size_t phase = 0;
    };

    Event add(OpId op, Position position) {
        m_events.push_back({op, position, m_events[position.parent].depth + 1});
        return m_events.size() - 1;
    }

    OpId opOf(Event event) const { return m_events[event].op; }

    bool isOrdered(const HappensBefore& order, Event earlier, Event later) const {
        while (m_events[earlier].position.parent != m_events[later].position.parent) {
            Event& deeper = m_events[earlier].depth > m_events[later].depth ? earlier : later;
            deeper = m_events[deeper].position.parent;
        }
        return earlier == later || m_events[earlier].position.phase != m_events[later].position.phase ||
               order.holds(opOf(earlier), opOf(later));
    }

private:
    struct Entry {
        OpId op{};
        Position position;
        int depth = 0;
    };

    std::vector<Entry> m_events{{}};
};

}  // namespace stowage
