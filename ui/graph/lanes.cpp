#include "ui/graph/lanes.h"

#include <cstdlib>
#include <set>

namespace stowage::ui {
namespace {

// Lanes grow up and down from the spine, lane 0, so that branches can leave it on either side without crossing.
class LanePool {
public:
    int top() const { return m_top; }
    int count() const { return m_bottom - m_top + 1; }
    bool isIdle() const { return std::ssize(m_free) == count(); }
    void release(int lane) { m_free.insert(lane); }

    int takeNear(int wanted) {
        if (m_free.empty()) return wanted - m_top < m_bottom - wanted ? --m_top : ++m_bottom;
        const auto cost = [wanted](int lane) { return std::pair(std::abs(lane - wanted), std::abs(lane)); };
        auto best = m_free.lower_bound(wanted);
        if (best == m_free.end() || (best != m_free.begin() && cost(*std::prev(best)) < cost(*best))) --best;
        return m_free.extract(best).value();
    }

private:
    std::set<int> m_free{0};
    int m_top = 0;
    int m_bottom = 0;
};

class Sweep {
public:
    explicit Sweep(const Wiring& wiring) : m_wiring(wiring) { m_lanes.ofWire.resize(wiring.wires.size()); }

    Lanes run() && {
        for (const OpId op : m_wiring.wiresAt.ids()) {
            startInputs(op);
            for (const int lane : std::exchange(m_leaving, std::exchange(m_leavingNext, {}))) m_pool.release(lane);
            place(op);
        }
        m_lanes.count = m_pool.count();
        for (int& lane : m_lanes.ofOp) lane -= m_pool.top();
        for (int& lane : m_lanes.ofWire) lane -= m_pool.top();
        m_lanes.wiresIn.resize(m_lanes.count);
        for (const WireId wire : m_wiring.wires.ids()) m_lanes.wiresIn[m_lanes.ofWire[wire]].push_back(wire);
        return std::move(m_lanes);
    }

private:
    // Their loose ends lie in the step before, whose lanes are therefore still held.
    void startInputs(OpId op) {
        for (const WireId id : m_wiring.wiresAt[op]) {
            const Wire& wire = m_wiring.wires[id];
            if (wire.startsLoose() && wire.taps.front().step == stepOf(op))
                m_lanes.ofWire[id] = m_pool.takeNear(m_lanes.ofOp.empty() ? 0 : m_lanes.ofOp.back());
        }
    }

    // An op lies on a wire that passes through it. Otherwise it continues the innermost wire that ends at it, or
    // else branches off beside what it reads.
    void place(OpId op) {
        std::optional<int> through;
        if (m_wiring.isAside(op)) through = m_lanes.ofOp.empty() ? 0 : m_lanes.ofOp.back();  // It takes no lane.
        std::optional<int> ending;
        std::optional<int> beside;
        for (const WireId id : m_wiring.wiresAt[op]) {
            const Tap& tap = *m_wiring.wires[id].tapAt(stepOf(op));
            const int lane = m_lanes.ofWire[id];
            if (!tap.reads) continue;
            if (tap.writes) {
                through = through.value_or(lane);
            } else if (m_wiring.wires[id].steps().last == stepOf(op)) {
                m_pool.release(lane);
                if (!ending || std::abs(lane) < std::abs(*ending)) ending = lane;
            } else {
                beside = beside.value_or(lane);
            }
        }
        const int wanted = m_pool.isIdle() ? 0 : ending.value_or(beside.value_or(0));
        m_lanes.ofOp.append(through ? *through : m_pool.takeNear(wanted));
        startOutputs(op, !through);
    }

    void startOutputs(OpId op, bool laneIsSpare) {
        const int lane = m_lanes.ofOp[op];
        for (const WireId id : m_wiring.wiresAt[op]) {
            const Wire& wire = m_wiring.wires[id];
            if (wire.steps().first == stepOf(op))
                m_lanes.ofWire[id] = std::exchange(laneIsSpare, false) ? lane : m_pool.takeNear(lane);
            if (wire.endsLoose() && wire.taps.back().step == stepOf(op)) m_leavingNext.push_back(m_lanes.ofWire[id]);
        }
        if (laneIsSpare) m_leaving.push_back(lane);
    }

    const Wiring& m_wiring;
    LanePool m_pool;
    Lanes m_lanes;
    std::vector<int> m_leaving;      // Free once this step is over.
    std::vector<int> m_leavingNext;  // Free once the next is.
};

}  // namespace

Lanes assignLanes(const Wiring& wiring) {
    return Sweep(wiring).run();
}

}  // namespace stowage::ui
