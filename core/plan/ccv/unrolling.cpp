#include "core/plan/ccv/unrolling.h"

#include "core/model/name_table.h"
#include "core/model/nesting.h"

namespace stowage::ccv {
namespace {

using Kind = Value::Kind;

// One region at one place in the timeline.
struct RegionInstance {
    const RegionPlan& plan;
    IdVector<ArenaId, Location> bases;  // Where its buffers lie. It is empty at the top level.
    std::string label;                  // The suffix for copied names, unless the region is unrolled itself.
    IdVector<ValueId, TensorId> tensors;

    std::string labelOf(Node copy) const { return plan.graph.copies() > 1 ? fmt::format("copy {}", copy + 1) : label; }

    Location locationOf(ValueId value) const {
        const auto at = plan.placementOf(value);
        if (!at) return {};
        if (!plan.graph.scope) return {at, plan.requests[plan.blocks.positionOf(value).block]};
        const Location& base = bases[at->arena];
        return base.at ? Location{Placement{base.at->arena, base.at->offset + at->offset}, base.request} : Location{};
    }
};

// The loop or choice that a region belongs to, as the enclosing region sees it.
struct Caller {
    const RegionInstance& instance;
    Node node = 0;
    OpId op{};  // Its id in the unrolled timeline.
    bool lastRegion = false;
};

class Unroller {
public:
    Unroller(const DocumentInfo& info, const RegionPlans& plans)
        : m_info(info), m_plans(plans), m_out{.graph = {{.tensors = info.document.tensors}}} {}

    Unrolled run() {
        RegionInstance top{.plan = m_plans.at(std::nullopt)};
        assignTensors(top, nullptr);
        layOutCopy(top, 0);
        for (const ValueId id : top.plan.graph.values.ids()) {
            const Value& value = top.plan.graph.values[id];
            if (value.liveIn || value.alwaysLive) markLive(top.tensors[id], 0);
            if (value.liveOut || value.alwaysLive) markLive(top.tensors[id], now() - 1);
        }
        makeNamesUnique(m_out.graph.tensors);
        makeNamesUnique(m_out.graph.ops);
        return std::move(m_out);
    }

private:
    Step now() const { return static_cast<Step>(m_out.graph.ops.size()); }

    void markLive(TensorId tensor, Step step) {
        for (std::optional next = tensor; next; next = m_out.graph.tensors[*next].details->viewOf) {
            Lifetime& life = m_out.lifetimes.try_emplace(*next, step, step).first->second;
            life = life.joined({step, step});
        }
    }

    // Returns the tensor of the timeline that stands for a tensor or a view in one copy of a region.
    TensorId tensorFor(const RegionInstance& instance, TensorId named, Node copy) {
        const TensorId owner = instance.tensors[instance.plan.graph.valueOf(m_info, named, copy)];
        if (named == m_info.ownerOf(named)) return owner;
        if (owner == m_info.ownerOf(named)) return named;
        const auto [view, isNew] = m_views.try_emplace({owner, named});
        if (isNew) {
            const std::string label = instance.labelOf(copy);
            view->second = m_out.graph.appendCopy(named, label.empty() ? "carried" : label,
                                                  Alias{owner, m_info.aliases[named].offset});
        }
        return view->second;
    }

    void assignTensors(RegionInstance& instance, const Caller* caller) {
        const Graph& graph = instance.plan.graph;
        instance.tensors.resize(graph.values.size());
        for (const ValueId id : graph.values.ids()) {
            const Value& value = graph.values[id];
            const auto original = value.origin ? value.origin->tensor() : std::nullopt;
            if (!original) continue;
            const Location location = instance.locationOf(id);
            std::optional<TensorId> tensor;
            if (value.kind != Kind::Local) {
                tensor = outerTensorFor(graph, value, location, *caller);
            } else if (!m_out.locations.contains(*original)) {
                tensor = original;
            }
            const std::string label = value.kind == Kind::Carried ? "carried" : instance.labelOf(value.copy);
            instance.tensors[id] =
                tensor ? *tensor : m_out.graph.appendCopy(*original, label.empty() ? "inside" : label);
            if (value.kind == Kind::Local || (!value.isShared() && !value.external))
                m_out.locations[instance.tensors[id]] = location;
        }
    }

    // Returns the outer tensor if the value lies in its bytes. In the timeline, a loop stops after its last copy.
    std::optional<TensorId> outerTensorFor(const Graph& graph, const Value& value, const Location& location,
                                           const Caller& caller) {
        const TensorId original = *value.origin->tensor();
        const TensorId outer = tensorFor(caller.instance, original, caller.instance.plan.graph.copyOf(caller.node));
        if (value.isShared() || value.external) return outer;
        const bool inPlace = location.at && m_out.locations[outer].at == location.at;
        if (value.kind == Kind::Carried) return inPlace ? std::optional(outer) : std::nullopt;
        const bool rotates = caller.instance.plan.innerBuffers.at(caller.node).rotating.contains(original);
        const bool isLast = caller.lastRegion && value.copy == graph.copies() - 1;
        return isLast && (inPlace || rotates) ? std::optional(outer) : std::nullopt;
    }

    void layOutCopy(const RegionInstance& instance, Node copy) {
        const Graph& graph = instance.plan.graph;
        for (Node index = 0; index < std::ssize(graph.kernels); ++index) {
            const Kernel& kernel = graph.kernels[index];
            const Step first = now();
            for (const OpId op : kernel.ops) addOp(instance, op, copy);
            const auto op = static_cast<OpId>(first);
            const Step lastRead = now() - 1;
            if (!m_info.document.ops[kernel.ops.front()].regions.empty())
                layOutRegions({instance, copy * std::ssize(graph.kernels) + index, op});
            for (const TensorId read : kernel.reads) {
                for (const Step step : {first, lastRead}) markLive(tensorFor(instance, read, copy), step);
            }
            for (const TensorId written : kernel.writes) {
                const TensorId tensor = tensorFor(instance, written, copy);
                if (m_out.graph.ops[op].regions.empty()) markLive(tensor, first);
                markLive(tensor, now() - 1);
                ReuseNote note = instance.plan.notes[graph.valueOf(m_info, written, copy)];
                if (note.input) note.input = tensorFor(instance, *note.input, copy);
                if (written == m_info.ownerOf(written)) noteFurthest(m_out.notes[tensor], note);
            }
        }
    }

    void addOp(const RegionInstance& instance, OpId original, Node copy) {
        Op op = m_info.document.ops[original];
        op.regions.clear();
        m_out.graph.originalOps.append(original);
        if (!m_seenOps.insert(original).second) op.name = fmt::format("{} [{}]", op.name, instance.labelOf(copy));
        forEachNamedTensor(op, [&](TensorId& tensor) { tensor = tensorFor(instance, tensor, copy); });
        const OpId id = m_out.graph.ops.append(std::move(op));
        const auto& valueIds = instance.plan.graph.valueIds[copy];
        if (const auto workspace = valueIds.find(Origin::workspaceOf(original)); workspace != valueIds.end())
            m_out.locations[Origin::workspaceOf(id)] = instance.locationOf(workspace->second);
    }

    void layOutRegions(Caller caller) {
        const OpId original = m_out.graph.originalOf(caller.op);
        const std::vector<Scope> scopes = scopesOf(m_info.document, original);
        const InnerBuffers& buffers = caller.instance.plan.innerBuffers.at(caller.node);
        std::vector<TensorId> held;
        for (const Scope scope : scopes) {
            RegionInstance instance{.plan = m_plans.at(scope),
                                    .label = caller.instance.labelOf(caller.instance.plan.graph.copyOf(caller.node))};
            if (scopes.size() > 1) instance.label = fmt::format("branch {}", scope.region + 1);
            for (const auto holder : buffers.holders[scope.region])
                instance.bases.append(holder ? caller.instance.locationOf(*holder) : Location{});
            caller.lastRegion = scope == scopes.back();
            assignTensors(instance, &caller);
            for (Node copy = 0; copy < instance.plan.graph.copies(); ++copy) addRegion(instance, copy, caller);
            for (const ValueId id : instance.plan.graph.values.ids()) {
                const Value& value = instance.plan.graph.values[id];
                if (value.liveIn || value.alwaysLive) markLive(instance.tensors[id], stepOf(caller.op));
                if (value.isShared() || value.alwaysLive) held.push_back(instance.tensors[id]);
            }
        }
        for (const TensorId tensor : held) markLive(tensor, now() - 1);
    }

    void addRegion(const RegionInstance& instance, Node copy, const Caller& caller) {
        const Graph& graph = instance.plan.graph;
        const Region& original = regionOf(m_info.document, *graph.scope);
        Region region{.steps = {.first = now()}};
        layOutCopy(instance, copy);
        region.steps.last = now() - 1;
        for (const auto& [from, to] : original.carries) {
            region.carries.push_back(
                {tensorFor(instance, from, copy), tensorFor(instance, to, (copy + 1) % graph.copies())});
            markLive(region.carries.back().from, region.steps.last);
        }
        for (const TensorId tested : original.condition) {
            region.condition.push_back(tensorFor(instance, tested, copy));
            const Value& value = graph.values[graph.valueOf(m_info, tested, copy)];
            const bool madeHere = value.copy == copy && !value.liveIn;
            markLive(region.condition.back(), madeHere ? region.steps.last : region.steps.first - 1);
        }
        const Scope scope{caller.op, static_cast<std::uint32_t>(m_out.graph.ops[caller.op].regions.size())};
        std::vector<TensorId>& results = m_out.graph.regionResults[scope];
        const std::vector<TensorId>& outputs = m_info.document.ops[graph.scope->op].outputs;
        for (std::size_t index = 0; index < outputs.size(); ++index) {
            const bool named = graph.valueIds[copy].contains(m_info.ownerOf(outputs[index]));
            results.push_back(named ? tensorFor(instance, outputs[index], copy)
                                    : m_out.graph.ops[caller.op].outputs[index]);
            if (named) markLive(results.back(), region.steps.last);
        }
        m_out.graph.ops.edit(caller.op).regions.push_back(std::move(region));
    }

    const DocumentInfo& m_info;
    const RegionPlans& m_plans;
    Unrolled m_out;
    // The views that have been copied, by the copy of their owner and the original view.
    std::map<std::pair<TensorId, TensorId>, TensorId> m_views;
    std::set<OpId> m_seenOps;
};

}  // namespace

Unrolled unroll(const DocumentInfo& info, const RegionPlans& plans) {
    return Unroller(info, plans).run();
}

}  // namespace stowage::ccv
