#include "ui/graph/graph_layout.h"

#include "ui/document/background_free.h"

namespace stowage::ui {
namespace {

Box placeIn(const Lanes& lanes, int lane, Lifetime steps) {
    return {.life = steps, .offset = (lanes.count - 1 - lane) * laneHeight, .size = laneHeight};
}

}  // namespace

GraphLayout layOutGraph(const Problem& problem) {
    GraphLayout layout{.dataflow = findDataflow(problem)};
    layout.lanes = assignLanes(layout.dataflow);
    layout.frames = findFrames(problem, layout.dataflow, layout.lanes);
    for (const GraphFrame& frame : layout.frames) {
        layout.rowsAbove = std::max(layout.rowsAbove, frame.rowsAbove + 1);
        layout.rowsBelow = std::max(layout.rowsBelow, frame.rowsBelow + 1);
    }
    return layout;
}

Graph graphOf(const ScenePtr& scene, Modules modules) {
    Graph graph{scene};
    if (!modules.empty()) {
        if (auto folded = solve(foldedDocument(scene->problem(), modules))) {
            const auto solution = std::make_shared<const Solution>(std::move(*folded));
            graph.scene = withBackgroundFree(std::make_shared<const Scene>(solution, ColourBy::OpType));
            graph.folding = std::make_shared<const Folding>(Folding{scene, std::move(modules)});
        }
    }
    graph.layout = withBackgroundFree(std::make_shared<const GraphLayout>(layOutGraph(graph.scene->problem())));
    return graph;
}

World worldOf(const Graph& graph) {
    return {.steps = static_cast<double>(graph.scene->problem().steps),
            .bands = {Band{.top = static_cast<double>(graph.layout->lanes.count * laneHeight)}}};
}

Box placeOf(const GraphLayout& layout, OpId op) {
    return placeIn(layout.lanes, layout.lanes.ofOp[op], {stepOf(op), stepOf(op)});
}

Box placeOf(const GraphLayout& layout, EdgeId edge) {
    const std::vector<Port>& ports = layout.dataflow.edges[edge].ports;
    return placeIn(layout.lanes, layout.lanes.ofEdge[edge], {ports.front().step, ports.back().step});
}

std::vector<EdgeId> edgesOf(const GraphLayout& layout, std::span<const Origin> origins) {
    const auto& edgeOf = layout.dataflow.edgeOf;
    std::vector<EdgeId> edges;
    for (const Origin origin : origins) {
        // The selection may be ahead of the plan, and name a tensor that has just been added.
        const auto tensor = origin.tensor();
        if (tensor && indexOf(*tensor) < edgeOf.size() && edgeOf[*tensor]) edges.push_back(*edgeOf[*tensor]);
    }
    std::ranges::sort(edges);
    edges.erase(std::ranges::unique(edges).begin(), edges.end());
    return edges;
}

std::vector<Origin> originsOf(const Graph& graph, OpId op) {
    const Problem& problem = graph.scene->problem();
    const std::vector<TensorId>& outputs = problem.graph.ops[op].outputs;
    std::vector<Origin> origins(outputs.begin(), outputs.end());
    if (findItem(problem, Origin::workspaceOf(op))) origins.push_back(Origin::workspaceOf(op));
    if (!origins.empty()) return origins;
    const Dataflow& dataflow = graph.layout->dataflow;
    for (const EdgeId edge : dataflow.edgesAt[op]) origins.emplace_back(dataflow.edges[edge].tensor);
    return origins;
}

}  // namespace stowage::ui
