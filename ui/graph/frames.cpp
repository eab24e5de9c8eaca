#include "ui/graph/frames.h"

#include "core/model/nesting.h"

namespace stowage::ui {
namespace {

// The last copy of a body carries back to the loop's own op, and each other copy carries on to the next.
std::vector<CarryArrow> carryArrowsOf(const Problem& problem, OpId loop) {
    std::vector<CarryArrow> carryArrows;
    const std::vector<Region>& regions = problem.graph.ops[loop].regions;
    for (const Region& region : regions) {
        for (const Carry& carry : region.carries) {
            const auto writers = problem.usage.writers(carry.from);
            const auto readers = problem.usage.readers(carry.to);
            const auto later = std::ranges::upper_bound(writers, region.steps.last, {}, stepOf);
            const bool madeInside = later != writers.begin() && *std::prev(later) > loop;
            const OpId from = madeInside ? *std::prev(later) : static_cast<OpId>(region.steps.last);
            const auto next = std::ranges::upper_bound(readers, region.steps.last, {}, stepOf);
            if (&region == &regions.back()) {
                carryArrows.push_back({carry, from, loop});
            } else if (carry.from != carry.to && next != readers.end() && stepOf(*next) <= regions.back().steps.last) {
                carryArrows.push_back({carry, from, *next});
            }
        }
    }
    return carryArrows;
}

IdVector<GraphFrameId, GraphFrame> listFrames(const Problem& problem) {
    using enum GraphFrame::Kind;
    IdVector<GraphFrameId, GraphFrame> frames;
    for (const OpId id : problem.graph.ops.ids()) {
        const Op& op = problem.graph.ops[id];
        if (op.regions.empty()) continue;
        const bool loops = op.control == Control::Loop;
        frames.append({.kind = loops ? Loop : Choice,
                       .steps = spanOf(problem.graph, id),
                       .carryArrows = carryArrowsOf(problem, id)});
        if (loops && op.regions.size() == 1) continue;
        std::uint32_t number = 0;
        for (const Region& region : op.regions) frames.append({loops ? Copy : Branch, region.steps, ++number});
    }
    for (const FusionGroup& group : problem.fusion.groups) {
        if (group.steps.length() > 1) frames.append({Kernel, group.steps});
    }
    std::ranges::sort(frames, {}, [](const GraphFrame& frame) {
        return std::tuple(frame.steps.first, -frame.steps.last, frame.kind);
    });
    return frames;
}

void spanLanes(GraphFrame& frame, const Dataflow& dataflow, const Lanes& lanes) {
    frame.topLane = frame.bottomLane = lanes.ofOp[frame.firstOp()];
    const auto include = [&frame](int lane) {
        frame.topLane = std::min(frame.topLane, lane);
        frame.bottomLane = std::max(frame.bottomLane, lane);
    };
    for (Step step = frame.steps.first; step <= frame.steps.last; ++step) {
        const auto op = static_cast<OpId>(step);
        include(lanes.ofOp[op]);
        for (const EdgeId edge : dataflow.edgesAt[op]) {
            if (frame.steps.covers(dataflow.edges[edge].steps())) include(lanes.ofEdge[edge]);
        }
    }
}

void nest(IdVector<GraphFrameId, GraphFrame>& frames) {
    std::vector<GraphFrame*> open;
    const auto close = [&open] {
        GraphFrame& inner = *open.back();
        open.pop_back();
        if (!inner.carryArrows.empty()) ++inner.rowsBelow;
        if (open.empty()) return;
        open.back()->rowsAbove = std::max(open.back()->rowsAbove, inner.rowsAbove + 1);
        open.back()->rowsBelow = std::max(open.back()->rowsBelow, inner.rowsBelow + 1);
    };
    for (GraphFrame& frame : frames) {
        while (!open.empty() && !open.back()->steps.covers(frame.steps)) close();
        frame.depth = static_cast<int>(open.size());
        open.push_back(&frame);
    }
    while (!open.empty()) close();
}

}  // namespace

IdVector<GraphFrameId, GraphFrame> findFrames(const Problem& problem, const Dataflow& dataflow, const Lanes& lanes) {
    auto frames = listFrames(problem);
    for (GraphFrame& frame : frames) spanLanes(frame, dataflow, lanes);
    nest(frames);
    return frames;
}

}  // namespace stowage::ui
