#include "ui/graph/lanes.h"

#include <cstdlib>
#include <set>

namespace stowage::ui {
namespace {

// Lanes are added above and below lane 0, so that branches can leave it on either side without crossing.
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

class LaneAssigner {
public:
    explicit LaneAssigner(const Dataflow& dataflow) : m_dataflow(dataflow) {
        m_lanes.ofEdge.resize(dataflow.edges.size());
    }

    Lanes run() && {
        for (const OpId op : m_dataflow.edgesAt.ids()) {
            startInputs(op);
            for (const int lane : m_leaving) m_pool.release(lane);
            m_leaving = std::exchange(m_leavingNext, {});
            place(op);
        }
        m_lanes.count = m_pool.count();
        for (int& lane : m_lanes.ofOp) lane -= m_pool.top();
        for (int& lane : m_lanes.ofEdge) lane -= m_pool.top();
        m_lanes.edgesIn.resize(m_lanes.count);
        for (const EdgeId edge : m_dataflow.edges.ids()) m_lanes.edgesIn[m_lanes.ofEdge[edge]].push_back(edge);
        return std::move(m_lanes);
    }

private:
    // The open ends of inputs lie in the step before, so that step's lanes must still be held.
    void startInputs(OpId op) {
        for (const EdgeId id : m_dataflow.edgesAt[op]) {
            const Edge& edge = m_dataflow.edges[id];
            if (edge.hasOpenStart() && edge.ports.front().step == stepOf(op))
                m_lanes.ofEdge[id] = m_pool.takeNear(m_lanes.ofOp.empty() ? 0 : m_lanes.ofOp.back());
        }
    }

    // An op lies on an edge that passes through it. Otherwise it continues the innermost edge that ends at it, or else
    // branches off beside what it reads.
    void place(OpId op) {
        std::optional<int> through;
        if (m_dataflow.isConstantOp(op)) through = m_lanes.ofOp.empty() ? 0 : m_lanes.ofOp.back();  // It takes no lane.
        std::optional<int> ending;
        std::optional<int> beside;
        for (const EdgeId id : m_dataflow.edgesAt[op]) {
            const Port& port = *m_dataflow.edges[id].portAt(stepOf(op));
            const int lane = m_lanes.ofEdge[id];
            if (!port.reads) continue;
            if (port.writes) {
                through = through.value_or(lane);
            } else if (m_dataflow.edges[id].steps().last == stepOf(op)) {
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
        for (const EdgeId id : m_dataflow.edgesAt[op]) {
            const Edge& edge = m_dataflow.edges[id];
            if (edge.steps().first == stepOf(op))
                m_lanes.ofEdge[id] = std::exchange(laneIsSpare, false) ? lane : m_pool.takeNear(lane);
            if (edge.hasOpenEnd() && edge.ports.back().step == stepOf(op)) m_leavingNext.push_back(m_lanes.ofEdge[id]);
        }
        if (laneIsSpare) m_leaving.push_back(lane);
    }

    const Dataflow& m_dataflow;
    LanePool m_pool;
    Lanes m_lanes;
    std::vector<int> m_leaving;      // These lanes are free once this step is over.
    std::vector<int> m_leavingNext;  // These are free once the next step is over.
};

}  // namespace

Lanes assignLanes(const Dataflow& dataflow) {
    return LaneAssigner(dataflow).run();
}

}  // namespace stowage::ui
