#include "ui/scene/properties.h"

#include "core/explain/reuse_description.h"
#include "core/lower/grouping.h"
#include "core/model/shape.h"
#include "core/torch/call_site.h"

namespace stowage::ui {
namespace {

using Kind = Property::Kind;

constexpr std::size_t mostListed = 6;

std::string describeOps(const TensorGraph& graph, std::span<const OpId> ops) {
    std::vector<std::string> names;
    for (const OpId op : ops) names.push_back(describeOp(graph, op));
    return listed(names, "and", mostListed);
}

// A property without text is left out.
void add(std::vector<Property>& properties, const char* label, std::string_view text, Kind kind = Kind::Other) {
    if (!text.empty()) properties.push_back({kind, label, std::string(text)});
}

void addUses(const Problem& problem, TensorId tensor, std::vector<Property>& properties) {
    add(properties, "Made by", describeOps(problem.graph, problem.usage.writers(tensor)), Kind::Op);
    add(properties, "Read by", describeOps(problem.graph, problem.usage.readers(tensor)), Kind::Op);
    add(properties, "Fusion", describeFusionOf(problem, tensor));
}

std::string describeConcurrent(const Scene& scene, ItemId item) {
    std::vector<std::string> names;
    for (const ItemId other : scene.possiblyLiveWith(item)) names.push_back(nameOf(scene.problem(), other));
    return listed(names, "and", mostListed);
}

void addGraphProperties(const Problem& problem, ItemId id, std::vector<Property>& properties) {
    const Item& item = problem.items[id];
    if (const auto op = item.origin.workspaceOp()) {
        add(properties, "Scratch of", describeOp(problem.graph, *op), Kind::Op);
        return;
    }
    const TensorId tensor = *item.origin.tensor();
    addUses(problem, tensor, properties);
    add(properties, "Bytes", describeSharingWithInput(problem, tensor));
    add(properties, "Reused", describeSharingWithResults(problem, tensor));
    std::vector<std::string> idle;
    for (const Lifetime range : problem.usage.idleRanges(tensor, item.life)) {
        const std::string steps = formatSteps(range);
        idle.push_back(idle.empty() ? steps : steps.substr(steps.find(' ') + 1));
    }
    add(properties, "Idle", listed(idle, "and", 3));
}

void addTraceProperties(const Problem& problem, const Tensor& tensor, std::vector<Property>& properties) {
    const Trace& trace = *problem.document.trace;
    const TensorDetails& details = *tensor.details;
    const TracedDevice* device = findDevice(trace, problem.document.pools[tensor.pool]);
    if (problem.capabilities.hasPhases) add(properties, "Category", std::string(memoryCategoryWords[tensor.category]));
    if (!device || !tensor.recordedOffset) return;

    const Lifetime life =
        details.asRecorded ? details.asRecorded->life : Lifetime{tensor.first.value_or(0), tensor.last.value_or(0)};
    const auto born = timeAt(trace, life.first);
    const auto freed = details.freeMissing ? std::nullopt : timeAt(trace, life.last + 1);
    const char* const withoutFree = details.freeMissing ? "its free is not recorded" : "never freed";
    if (details.olderThanTrace) {
        add(properties, "Born", "before the trace");
    } else if (born) {
        add(properties, "Born",
            fmt::format("at {}, {}", formatDuration(*born),
                        freed ? "for " + formatDuration(*freed - *born) : withoutFree));
    }
    add(properties, "Made by", details.opType);
    if (const auto address = addressAt(*device, *tensor.recordedOffset); address && !problem.capabilities.isPrediction)
        add(properties, "Address", fmt::format("0x{:x}", *address));
    if (details.stream) add(properties, "Stream", fmt::format("{:#x}", *details.stream));
    if (details.freeStack) add(properties, "Freed by", CallSites(trace).of(*details.freeStack).source);
    add(properties, "Labels", listed(details.labels));
}

void addWarnings(const Scene& scene, ItemId id, std::vector<Property>& properties) {
    const Problem& problem = scene.problem();
    const Box box = scene.boxOf(id);
    if (scene.isFaulty(id)) {
        const auto& faults = scene.solution().faults();
        const auto fault = std::ranges::find_if(faults, [id](const Fault& f) { return f.item == id || f.other == id; });
        add(properties, "Fault", describe(*fault, problem, scene.solution().plan()), Kind::Warning);
    }
    if (problem.items[id].whatIf) {
        const bool isTrace = problem.capabilities.kind() == DocumentKind::Trace;
        add(properties, "What-if",
            isTrace ? "shorter or smaller than it was recorded" : "shorter or smaller than the graph needs",
            Kind::Warning);
    }
    if (const auto& budget = scene.marksOf(box.arena).budget; budget && box.size > 0) {
        const Bytes excess = box.offset + box.size - budget->room();
        if (excess > 0)
            add(properties, "Capacity", fmt::format("ends {} above it", formatBytes(excess)), Kind::Warning);
    }
}

}  // namespace

std::vector<Property> propertiesOf(const Scene& scene, ItemId item) {
    const Problem& problem = scene.problem();
    const Tensor* tensor = tensorOf(problem, item);
    const Box box = scene.boxOf(item);
    const Bytes size = problem.items[item].size;
    const bool pinned = tensor && tensor->pin;
    std::vector<Property> properties{
        {Kind::Editable, "Size", formatBytesInFull(size)},
        {Kind::Editable, "Lifetime", formatSteps(box.life)},
        {Kind::Editable, "Offset", formatBytesInFull(box.offset) + (pinned ? ", pinned" : "")}};
    addWarnings(scene, item, properties);
    if (tensor) add(properties, "Shape", formatShape(*tensor->details));
    addGraphProperties(problem, item, properties);
    add(properties, "May meet", describeConcurrent(scene, item));
    if (scene.solution().plan().traits.usesBuffers) add(properties, "Buffer", std::to_string(indexOf(box.arena)));
    if (box.size > size) add(properties, "Padding", formatExactBytes(box.size - size));
    if (problem.pools.size() > 1)
        add(properties, "Pool", problem.document.pools[scene.solution().plan().arenas[box.arena].pool]);
    if (const auto owner = sharedWith(problem, item); owner && !tensor->details->viewOf)
        add(properties, "Lies in", nameOf(problem, *owner));
    if (tensor && tensor->alignment > 1) add(properties, "Aligned to", formatBytesLosslessly(tensor->alignment));
    if (tensor && tensor->role) add(properties, "Role", roleWords[*tensor->role]);
    if (scene.colouring().by == ColourBy::Module || (tensor && !tensor->details->module.empty()))
        add(properties, "Module", groupOf(problem, item, GroupBy::Module));
    if (tensor) add(properties, "Source", tensor->details->source);
    if (tensor) addTraceProperties(problem, *tensor, properties);
    return properties;
}

std::vector<Property> propertiesOf(const Problem& problem, const LeftOut& entry) {
    const Tensor& tensor = problem.graph.tensors[entry.tensor];
    const auto size = sizeOf(tensor);
    std::vector<Property> properties;
    add(properties, "Size", size ? formatBytesInFull(*size) : "unknown");
    add(properties, "Left out", omissionWords[entry.reason]);
    add(properties, "Because", tensor.details->unknownBecause, Kind::Warning);
    add(properties, "Shape", formatShape(*tensor.details));
    addUses(problem, entry.tensor, properties);
    return properties;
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
