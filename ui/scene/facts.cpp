#include "ui/scene/facts.h"

#include "core/explain/reuse_description.h"
#include "core/lower/grouping.h"
#include "core/model/shape.h"

namespace stowage::ui {
namespace {

constexpr std::size_t mostListed = 6;

std::string describeOps(const TensorGraph& graph, std::span<const OpId> ops) {
    std::vector<std::string> names;
    for (const OpId op : ops) names.push_back(describeOp(graph, op));
    return listed(names, "and", mostListed);
}

void addUses(const Problem& problem, TensorId tensor, std::vector<Fact>& facts) {
    facts.push_back({Fact::Kind::Op, "Made by", describeOps(problem.graph, problem.usage.writers(tensor))});
    facts.push_back({Fact::Kind::Op, "Read by", describeOps(problem.graph, problem.usage.readers(tensor))});
    facts.push_back({Fact::Kind::Other, "Fusion", describeFusionOf(problem, tensor)});
}

std::string describeConcurrent(const Scene& scene, ItemId item) {
    std::vector<std::string> names;
    for (const ItemId other : scene.possiblyLiveWith(item)) names.push_back(nameOf(scene.problem(), other));
    return listed(names, "and", mostListed);
}

void addGraphFacts(const Problem& problem, ItemId id, std::vector<Fact>& facts) {
    const Item& item = problem.items[id];
    if (const auto op = item.origin.workspaceOp()) {
        facts.push_back({Fact::Kind::Op, "Scratch of", describeOp(problem.graph, *op)});
        return;
    }
    const TensorId tensor = *item.origin.tensor();
    addUses(problem, tensor, facts);
    facts.push_back({Fact::Kind::Other, "Bytes", describeSharingWithInput(problem, tensor)});
    facts.push_back({Fact::Kind::Other, "Reused", describeSharingWithResults(problem, tensor)});
    std::vector<std::string> idle;
    for (const Lifetime stretch : problem.usage.idleRanges(tensor, item.life)) {
        const std::string steps = formatSteps(stretch);
        idle.push_back(idle.empty() ? steps : steps.substr(steps.find(' ') + 1));
    }
    facts.push_back({Fact::Kind::Other, "Idle", listed(idle, "and", 3)});
}

void addTraceFacts(const Problem& problem, const Tensor& tensor, std::vector<Fact>& facts) {
    const Trace& trace = *problem.document.trace;
    const TensorDetails& details = *tensor.details;
    const TracedDevice* device = findDevice(trace, problem.document.pools[tensor.pool]);
    if (!device || !tensor.recordedOffset) return;
    const auto add = [&facts](const char* label, std::string text) {
        facts.push_back({Fact::Kind::Other, label, std::move(text)});
    };

    const Lifetime life =
        details.asRecorded ? details.asRecorded->life : Lifetime{tensor.first.value_or(0), tensor.last.value_or(0)};
    const auto born = timeAt(trace, life.first);
    const auto freed = timeAt(trace, life.last + 1);
    if (details.olderThanTrace) {
        add("Born", "before the trace");
    } else if (born) {
        add("Born", fmt::format("at {}, {}", formatDuration(*born),
                                freed ? "for " + formatDuration(*freed - *born) : "never freed"));
    }
    add("Made by", details.opType);
    if (const auto address = addressAt(*device, *tensor.recordedOffset))
        add("Address", fmt::format("0x{:x}", *address));
    if (details.stream) add("Stream", fmt::format("{:#x}", *details.stream));
}

void addCautions(const Scene& scene, ItemId id, std::vector<Fact>& facts) {
    const Problem& problem = scene.problem();
    const Box box = scene.boxOf(id);
    if (scene.isFaulty(id)) {
        const auto& faults = scene.solution().faults();
        const auto fault = std::ranges::find_if(faults, [id](const Fault& f) { return f.item == id || f.other == id; });
        facts.push_back({Fact::Kind::Caution, "Fault", describe(*fault, problem, scene.solution().plan())});
    }
    if (problem.items[id].whatIf)
        facts.push_back({Fact::Kind::Caution, "What-if",
                         problem.capabilities.kind() == DocumentKind::Trace
                             ? "shorter or smaller than it was recorded"
                             : "shorter or smaller than the graph needs"});
    if (const auto& budget = scene.marksOf(box.arena).budget; budget && box.size > 0) {
        const Bytes excess = box.offset + box.size - (budget->room());
        if (excess > 0)
            facts.push_back({Fact::Kind::Caution, "Capacity", fmt::format("ends {} above it", formatBytes(excess))});
    }
}

}  // namespace

std::vector<Fact> factsOf(const Scene& scene, ItemId item) {
    const Problem& problem = scene.problem();
    const Tensor* tensor = tensorOf(problem, item);
    const Box box = scene.boxOf(item);
    const Bytes size = problem.items[item].size;
    const bool pinned = tensor && tensor->pin;
    std::vector<Fact> facts{
        {Fact::Kind::Editable, "Size", formatBytesInFull(size)},
        {Fact::Kind::Editable, "Lifetime", formatSteps(box.life)},
        {Fact::Kind::Editable, "Offset", formatBytesInFull(box.offset) + (pinned ? ", pinned" : "")}};
    const auto add = [&facts](const char* label, std::string_view text) {
        facts.push_back({Fact::Kind::Other, label, std::string(text)});
    };
    addCautions(scene, item, facts);
    if (tensor) add("Shape", formatShape(*tensor->details));
    addGraphFacts(problem, item, facts);
    add("May meet", describeConcurrent(scene, item));
    if (scene.solution().plan().traits.usesBuffers) add("Buffer", std::to_string(indexOf(box.arena)));
    if (box.size > size) add("Padding", formatExactBytes(box.size - size));
    if (problem.pools.size() > 1) add("Pool", problem.document.pools[scene.solution().plan().arenas[box.arena].pool]);
    if (const auto owner = sharedWith(problem, item); owner && !tensor->details->viewOf)
        add("Lies in", nameOf(problem, *owner));
    if (tensor && tensor->alignment > 1) add("Aligned to", formatBytesLosslessly(tensor->alignment));
    if (tensor && tensor->role) add("Role", roleWords[*tensor->role]);
    if (scene.colouring().by == ColourBy::Module || (tensor && !tensor->details->module.empty()))
        add("Module", groupOf(problem, item, GroupBy::Module));
    if (tensor) add("Source", tensor->details->source);
    if (tensor) addTraceFacts(problem, *tensor, facts);
    std::erase_if(facts, [](const Fact& fact) { return fact.text.empty(); });
    return facts;
}

std::vector<Fact> factsOf(const Problem& problem, const LeftOut& entry) {
    const Tensor& tensor = problem.graph.tensors[entry.tensor];
    const auto size = sizeOf(tensor);
    std::vector<Fact> facts{{Fact::Kind::Other, "Size", size ? formatBytesInFull(*size) : "unknown"},
                            {Fact::Kind::Other, "Left out", std::string(omissionWords[entry.reason])},
                            {Fact::Kind::Caution, "Because", tensor.details->unknownBecause},
                            {Fact::Kind::Other, "Shape", formatShape(*tensor.details)}};
    addUses(problem, entry.tensor, facts);
    std::erase_if(facts, [](const Fact& fact) { return fact.text.empty(); });
    return facts;
}

std::string describeOp(const TensorGraph& graph, OpId op) {
    return fmt::format("{}\u00A0{}", stepOf(op), labelOf(graph.ops[op]));
}

std::string shortLabel(const Op& op) {
    constexpr auto abbreviations = std::to_array<std::pair<std::string_view, std::string_view>>({
        {"_2d", ""},
        {"2d", ""},
        {"depthwise_conv", "dw"},
        {"fully_connected", "fc"},
        {"average_pool", "avg"},
        {"max_pool", "max"},
        {"concatenation", "concat"},
        {"transpose_conv", "tconv"},
        {"_variable", ""},
        {"strided_slice", "slice"},
        {"unidirectional_sequence_", ""},
        {"batch_matmul", "bmm"},
    });
    std::string label = lowerCased(labelOf(op));
    for (const auto& [full, brief] : abbreviations) {
        if (const std::size_t at = label.find(full); at != std::string::npos) label.replace(at, full.size(), brief);
    }
    return label;
}

}  // namespace stowage::ui
