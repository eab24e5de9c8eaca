#include "core/explain/what_ifs.h"

#include "core/base/text.h"
#include "core/explain/explanation.h"
#include "core/model/nesting.h"
#include "core/model/shape.h"

#include <set>
#include <unordered_map>

namespace stowage {
namespace {

// The tensors of each live block that can be changed independently: it has no view, pin, copy or what-if.
using Members = std::unordered_map<BlockId, std::vector<TensorId>>;

bool isPlain(const Problem& problem, const Item& item) {
    const auto id = item.origin.tensor();
    if (!id || problem.graph.isCopy(*id) || item.whatIf) return false;
    const Tensor& tensor = problem.graph.tensors[*id];
    return !tensor.details->viewOf && !tensor.pin;
}

Members plainBlocksAt(const Problem& problem, std::span<const LiveBlock> liveBlocks) {
    Members members;
    for (const LiveBlock& live : liveBlocks) members[live.block];
    for (const Item& item : problem.items) {
        const auto entry = members.find(item.block);
        if (entry == members.end()) continue;
        if (isPlain(problem, item)) {
            entry->second.push_back(*item.origin.tensor());
        } else {
            members.erase(entry);
        }
    }
    return members;
}

using TensorsBySource = std::unordered_map<std::string_view, std::vector<TensorId>>;

// A change to a source line acts whenever that line runs, and not only at the peak.
TensorsBySource plainTensorsBySource(const Problem& problem) {
    TensorsBySource tensors;
    for (const ItemId id : problem.items.ids()) {
        const Item& item = problem.items[id];
        if (isPlain(problem, item)) tensors[groupOf(problem, id, GroupBy::Source)].push_back(*item.origin.tensor());
    }
    return tensors;
}

// The blocks of a trace that have no stack make a group, but no line of the program stands for it.
bool lacksSourceLine(const Problem& problem, const LiveGroup& group) {
    const ItemId item = group.members.front().item;
    const TensorDetails& details = *tensorOf(problem, item)->details;
    return groupOf(problem, item, GroupBy::Source).empty() || (details.olderThanTrace && !details.stack);
}

class Offloading {
public:
    explicit Offloading(const Problem& problem)
        : m_problem(problem), m_document(problem.document), m_peak(problem.live.peakStep) {}

    // Ends each of the group's tensors early, and has a second one take over when it is needed again.
    void add(const LiveGroup& group, std::span<const TensorId> tensors) {
        const auto held = std::ranges::find(group.members, LiveBlock::Reason::Held, &LiveBlock::reason);
        if (held == group.members.end()) return;
        if (m_problem.capabilities.hasDataFlow) {
            addToGraph(*held, tensors);
        } else if (m_problem.capabilities.hasTrace) {
            addToTrace(tensors);
        }
    }

    std::optional<Edit> finish() {
        if (!m_freesPeak) return std::nullopt;
        m_edit.inserted = additionOf(m_document, m_returned).inserted;
        m_edit.replacedOps.assign(m_ops.begin(), m_ops.end());
        return withRecordedExtents(m_document, std::move(m_edit));
    }

private:
    TensorId bringBack(TensorId id, Step step) {
        Tensor& returned = m_returned.emplace_back(m_document.tensors[id]);
        returned.name += " (back)";
        returned.first = step;
        returned.role.reset();
        returned.recordedOffset.reset();
        returned.details.set(&TensorDetails::whatIf, true);
        return static_cast<TensorId>(m_document.tensors.size() + m_returned.size() - 1);
    }

    // A trace does not record uses, so a block is assumed to be used only when it is allocated and when it is freed.
    // A block that outlasts the trace counts only if its call also makes blocks that are freed, as no weight's does.
    void addToTrace(std::span<const TensorId> tensors) {
        const Step lastStep = m_problem.steps - 1;
        std::set<std::optional<StackId>> callsWithFrees;
        for (const TensorId id : tensors) {
            const Tensor& tensor = m_document.tensors[id];
            if (tensor.details->stack && tensor.last < lastStep) callsWithFrees.insert(tensor.details->stack);
        }
        for (const TensorId id : tensors) {
            const Tensor& tensor = m_document.tensors[id];
            const Lifetime life{tensor.first.value_or(m_peak), tensor.last.value_or(m_peak)};
            const bool isFreed = life.last < lastStep;
            const bool isLasting = !isFreed && !callsWithFrees.contains(tensor.details->stack);
            if (tensor.details->olderThanTrace || isLasting || life.length() <= 2) continue;
            m_edit.replaced.emplace_back(id, tensor).second.last = life.first;
            if (isFreed) bringBack(id, life.last);
            m_freesPeak = m_freesPeak || (life.first < m_peak && m_peak < life.last + (isFreed ? 0 : 1));
        }
    }

    void addToGraph(const LiveBlock& live, std::span<const TensorId> tensors) {
        if (!live.lastUse || !live.nextUse || hasControlFlow(m_document)) return;
        const auto isLate = [&](OpId op) { return stepOf(op) > m_peak; };
        const auto spansPeak = [&](TensorId id) {
            return m_problem.items[*findItem(m_problem, id)].life.contains(m_peak);
        };
        if (std::ranges::count_if(tensors, spansPeak) != 1) return;
        const TensorId id = *std::ranges::find_if(tensors, spansPeak);
        const Tensor& tensor = m_document.tensors[id];
        if (tensor.role == Role::Output || tensor.last || std::ranges::any_of(m_problem.usage.writers(id), isLate))
            return;

        m_edit.replaced.emplace_back(id, tensor).second.details.set(&TensorDetails::whatIf, true);
        m_freesPeak = true;
        const TensorId returned = bringBack(id, *live.nextUse);
        for (const OpId reader : m_problem.usage.readers(id)) {
            if (!isLate(reader)) continue;
            Op& changed = m_ops.try_emplace(reader, m_document.ops[reader]).first->second;
            std::ranges::replace(changed.inputs, id, returned);
        }
    }

    const Problem& m_problem;
    const Document& m_document;
    Step m_peak;
    bool m_freesPeak = false;  // Whether any of the changed tensors was live at the peak and no longer is.
    Edit m_edit;
    std::vector<Tensor> m_returned;
    std::map<OpId, Op> m_ops;
};

// A trace has no types, but the results of these operators are indices or truth values.
constexpr auto integerOperators = std::to_array<std::string_view>({
    "aten::arange",    "aten::argmax",  "aten::argmin",   "aten::argsort",      "aten::bincount",
    "aten::bucketize", "aten::eq",      "aten::ge",       "aten::gt",           "aten::isinf",
    "aten::isnan",     "aten::le",      "aten::lt",       "aten::ne",           "aten::nonzero",
    "aten::one_hot",   "aten::randint", "aten::randperm", "aten::searchsorted",
});

// Only floating-point numbers of 32 bits or more have a narrower type that can stand in for them. A tensor of unknown
// type may hold such numbers.
bool mayBeHalved(const TensorDetails& details) {
    if (details.dtype.empty()) {
        // A snapshot adds the overload to the name, as in "aten::eq_Scalar".
        const auto isMadeBy = [&](std::string_view name) {
            return details.opType.starts_with(name) && (details.opType == name || details.opType[name.size()] == '_');
        };
        return std::ranges::none_of(integerOperators, isMadeBy);
    }
    const std::string type = lowerCased(details.dtype.substr(details.dtype.rfind('.') + 1));
    return (type.starts_with('f') || type == "double") && bitsOf(type) >= 32;
}

std::optional<WhatIf> halving(const Problem& problem, const LiveGroup& group, std::span<const TensorId> tensors) {
    const Document& document = problem.document;
    Edit edit;
    bool isTyped = true;
    bool lowersPeak = false;
    for (const TensorId id : tensors) {
        if (!mayBeHalved(*document.tensors[id].details)) {
            if (problem.capabilities.hasTrace) continue;
            return std::nullopt;
        }
        Tensor& tensor = edit.replaced.emplace_back(id, document.tensors[id]).second;
        tensor.size = (*sizeOf(tensor) + 1) / 2;
        if (!tensor.recordedOffset || !problem.capabilities.hasTrace) tensor.details.set(&TensorDetails::whatIf, true);
        isTyped = isTyped && !tensor.details->dtype.empty();
        const Block& block = problem.blocks[problem.items[*findItem(problem, id)].block];
        lowersPeak = lowersPeak || block.life.contains(problem.live.peakStep);
    }
    if (!lowersPeak) return std::nullopt;
    const std::string_view proviso = isTyped ? "" : " Its type is not recorded; this holds for 32-bit floats.";
    return WhatIf{"Halve the precision of", fmt::format("It takes {} at the peak.{}", formatBytes(group.size), proviso),
                  withRecordedExtents(document, std::move(edit))};
}

std::optional<WhatIf> offloading(const Problem& problem, const LiveGroup& group, std::span<const TensorId> tensors) {
    Offloading offloaded(problem);
    offloaded.add(group, tensors);
    std::optional<Edit> edit = offloaded.finish();
    if (!edit) return std::nullopt;
    const std::string detail = problem.capabilities.hasDataFlow
                                   ? fmt::format("It is {}.", describe(problem, group.members.front()))
                                   : "If its blocks are used only when made and when freed.";
    return WhatIf{"Offload or recompute", detail, std::move(*edit)};
}

// `propose` gives a title that still lacks its subject.
struct WhatIfKind {
    std::optional<WhatIf> (*propose)(const Problem&, const LiveGroup&, std::span<const TensorId>);
    std::size_t most;
};

constexpr std::array whatIfKinds{WhatIfKind{offloading, 3}, WhatIfKind{halving, 2}};

// Shortens a group's label, unless another group would then be called the same.
std::string_view subjectOf(const LiveGroup& group, std::span<const LiveGroup> groups) {
    const std::string_view name = shortName(group.label);
    const auto isAlike = [name](const LiveGroup& other) { return shortName(other.label) == name; };
    return std::ranges::count_if(groups, isAlike) > 1 ? group.label : name;
}

}  // namespace

std::vector<WhatIf> whatIfsOf(const Problem& problem) {
    // After unrolling, the steps are those of ops that the user's document does not have.
    if (problem.graph.ops.size() != problem.document.ops.size()) return {};
    std::vector<LiveBlock> liveBlocks = explainLiveBlocks(problem, problem.live.peakStep);
    const Members members = plainBlocksAt(problem, liveBlocks);
    std::erase_if(liveBlocks, [&](const LiveBlock& live) { return !members.contains(live.block); });
    const GroupBy grouping = usualGroupingOf(problem);
    std::vector<LiveGroup> groups = groupLiveBlocks(problem, liveBlocks, grouping);
    const bool bySource = grouping == GroupBy::Source;
    if (bySource) std::erase_if(groups, [&](const LiveGroup& group) { return lacksSourceLine(problem, group); });
    const TensorsBySource lines = bySource ? plainTensorsBySource(problem) : TensorsBySource();

    std::vector<WhatIf> whatIfs;
    for (const auto& [propose, most] : whatIfKinds) {
        const std::size_t enough = whatIfs.size() + most;
        for (auto group = groups.begin(); group != groups.end() && whatIfs.size() < enough; ++group) {
            const auto& tensors = bySource ? lines.at(group->label) : members.at(group->members.front().block);
            std::optional<WhatIf> whatIf = propose(problem, *group, tensors);
            if (!whatIf) continue;
            whatIf->title += fmt::format(" {}", subjectOf(*group, groups));
            whatIfs.push_back(std::move(*whatIf));
        }
    }
    return whatIfs;
}

}  // namespace stowage
