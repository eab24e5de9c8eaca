#include "ui/graph/graph_text.h"

#include "core/model/shape.h"
#include "ui/scene/properties.h"

namespace stowage::ui {
namespace {

using Lines = std::vector<std::string>;

constexpr std::size_t mostListed = 6;

std::string_view briefName(const Problem& problem, TensorId tensor) {
    return shortName(problem.graph.tensors[tensor].name);
}

void add(Lines& lines, std::string_view label, std::string_view text) {
    if (!text.empty()) lines.push_back(fmt::format("{}: {}", label, text));
}

std::string listTensors(const Problem& problem, std::span<const TensorId> tensors) {
    Lines names;
    for (const TensorId id : tensors) {
        const Tensor& tensor = problem.graph.tensors[id];
        const auto size = sizeOf(tensor);
        names.push_back(fmt::format("{} ({}{})", briefName(problem, id), size ? formatBytes(*size) : "size unknown",
                                    tensor.role == Role::Constant ? ", constant" : ""));
    }
    return listed(names, "and", mostListed);
}

Lines describeOpInFull(const Problem& problem, OpId id) {
    const Op& op = problem.graph.ops[id];
    Lines lines{op.name};
    add(lines, "Step", groupDigits(stepOf(id)));
    add(lines, "Type", op.type);
    add(lines, "Reads", listTensors(problem, op.inputs));
    add(lines, "Writes", listTensors(problem, op.outputs));
    if (op.workspace > 0) add(lines, "Workspace", formatBytesInFull(op.workspace));
    add(lines, "Live", formatBytesInFull(problem.live.at(stepOf(id))));
    if (const FusionGroup* group = problem.fusion.groupOf(id))
        add(lines, "Kernel", group->steps.length() > 1 ? formatSteps(group->steps) : "its own");
    if (const auto refusal = problem.fusion.refusals.find(id); refusal != problem.fusion.refusals.end())
        add(lines, isRejected(problem, id) ? "Rejected" : "Not fused with the op before", describe(refusal->second));
    return lines;
}

Lines describeModule(const Scene& scene, const Module& module) {
    const Step fullest = scene.fullestStep(module.steps);
    Lines lines{module.name};
    add(lines, "Operators", fmt::format("{}, at {}", groupDigits(module.steps.length()), formatSteps(module.steps)));
    add(lines, "Most live",
        fmt::format("{}, at step {}", formatBytes(scene.problem().live.at(fullest)), groupDigits(fullest)));
    lines.emplace_back("Click to unfold it");
    return lines;
}

Lines describeEdge(const Scene& scene, const Edge& edge) {
    const Problem& problem = scene.problem();
    const Tensor& tensor = problem.graph.tensors[edge.tensor];
    Lines lines{tensor.name};
    if (const auto item = findItem(problem, edge.tensor)) {
        for (const Property& property : propertiesOf(scene, *item)) add(lines, property.label, property.text);
        return lines;
    }
    add(lines, "Size", sizeOf(tensor) ? formatBytesInFull(edge.bytes) : "unknown");
    add(lines, "Shape", formatShape(*tensor.details));
    add(lines, "Offset", "none, it is not in the arena");
    if (edge.tile) add(lines, "Tile", *edge.tile == edge.tensor ? "its own" : briefName(problem, *edge.tile));
    return lines;
}

Lines describeFrame(const Problem& problem, const GraphFrame& frame) {
    Lines lines{fmt::format("{}, {}", captionsOf(problem, frame).front(), formatSteps(frame.steps))};
    Lines carries;
    for (const CarryArrow& arrow : frame.carryArrows) carries.push_back(labelsOf(problem, arrow).front());
    add(lines, "Carries", listed(carries, "and", mostListed));
    if (frame.kind != GraphFrame::Kind::Kernel) return lines;
    const FusionGroup& group = *problem.fusion.groupOf(frame.firstOp());
    add(lines, "Reads", listTensors(problem, group.inputs));
    add(lines, "Writes", listTensors(problem, group.outputs));
    add(lines, "Declared tiles", listTensors(problem, group.tiles));
    add(lines, "Kept out of memory", listTensors(problem, group.intermediates));
    lines.push_back("It " + endingsOf(problem, group).front());
    return lines;
}

}  // namespace

Wordings labelsOf(const Scene& scene, const Edge& edge) {
    const Problem& problem = scene.problem();
    if (edge.tile) {
        const std::string tile(briefName(problem, *edge.tile));
        return {"tile " + tile, tile};
    }
    const auto item = findItem(problem, edge.tensor);
    const std::string name = item ? scene.labelOf(*item) : std::string(briefName(problem, edge.tensor));
    if (!sizeOf(problem.graph.tensors[edge.tensor])) return {name};
    return {fmt::format("{} · {}", name, formatBytes(edge.bytes)), formatBytes(edge.bytes)};
}

Wordings labelsOf(const Problem& problem, const CarryArrow& arrow) {
    return {fmt::format("{} → {}", briefName(problem, arrow.carry.from), briefName(problem, arrow.carry.to))};
}

Wordings captionsOf(const Problem& problem, const GraphFrame& frame) {
    const std::string_view name = shortName(problem.graph.ops[frame.firstOp()].name);
    switch (frame.kind) {
    case GraphFrame::Kind::Loop: return {fmt::format("loop {}", name), "loop"};
    case GraphFrame::Kind::Choice: return {fmt::format("choice {}", name), "choice"};
    case GraphFrame::Kind::Copy: return {fmt::format("copy {}", frame.number), std::to_string(frame.number)};
    case GraphFrame::Kind::Branch: return {fmt::format("branch {}", frame.number), std::to_string(frame.number)};
    case GraphFrame::Kind::Kernel: break;
    }
    const std::string tiles = counted(problem.fusion.groupOf(frame.firstOp())->tiles.size(), "tile");
    return {fmt::format("{} ops fused · {}", frame.steps.length(), tiles), "fused · " + tiles, "fused"};
}

Wordings endingsOf(const Problem& problem, const FusionGroup& group) {
    const Op* next = opAt(problem.graph, group.steps.last + 1);
    if (!group.endedBy || !next) return {"ends with the graph"};
    const std::string reason = fmt::format("{}: {}", shortName(next->name), describe(*group.endedBy));
    return {"ends before " + reason, reason, fmt::format("ends: {}", refusalWords[*group.endedBy])};
}

bool isRejected(const Problem& problem, OpId op) {
    return std::ranges::binary_search(problem.fusion.rejected, op);
}

std::vector<std::string> describePart(const Graph& graph, GraphPart part) {
    const Problem& problem = graph.scene->problem();
    if (const auto* op = std::get_if<OpId>(&part)) {
        const Module* module = graph.foldedAt(*op);
        return module ? describeModule(*graph.wholeScene(), *module)
                      : describeOpInFull(graph.wholeScene()->problem(), graph.wholeOp(*op));
    }
    if (const auto* id = std::get_if<EdgeId>(&part); id && graph.folding) {
        const Edge& edge = graph.layout->dataflow.edges[*id];
        return {problem.graph.tensors[edge.tensor].name, "Size: " + formatBytesInFull(edge.bytes)};
    }
    if (const auto* edge = std::get_if<EdgeId>(&part))
        return describeEdge(*graph.scene, graph.layout->dataflow.edges[*edge]);
    if (const auto* frame = std::get_if<GraphFrameId>(&part))
        return describeFrame(problem, graph.layout->frames[*frame]);
    return {};
}

}  // namespace stowage::ui
