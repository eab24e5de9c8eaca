#include "core/plan/ccv/unrolling.h"

#include "core/model/name_table.h"
#include "core/model/nesting.h"

namespace stowage::ccv {
namespace {

using Kind = Value::Kind;

// One region at one place in the timeline.
struct Frame {
    const RegionPlan& plan;
    IdVector<ArenaId, Spot> bases;  // Of its buffers. Empty at the top level.
    std::string label;              // For copies, where the region has nothing to add.
    IdVector<ValueId, TensorId> tensors;

    std::string labelOf(Node copy) const { return plan.graph.copies() > 1 ? fmt::format("copy {}", copy + 1) : label; }

    Spot spotOf(ValueId value) const {
        const auto at = plan.placementOf(value);
        if (!at) return {};
        if (!plan.graph.scope) return {at, plan.claims[plan.blocks.siteOf(value).block]};
        const Spot& base = bases[at->arena];
        return base.at ? Spot{Placement{base.at->arena, base.at->offset + at->offset}, base.claim} : Spot{};
    }
};

// The op that a region belongs to, as the frame around it sees it.
struct Caller {
    const Frame& frame;
    Node node = 0;
    OpId op{};  // In the timeline.
    bool lastRegion = false;
};

class Unroller {
public:
    Unroller(const Model& model, const RegionPlans& plans)
        : m_model(model), m_plans(plans), m_out{.graph = {{.tensors = model.document.tensors}}} {}

    Unrolled run() {
        Frame top{.plan = m_plans.at(std::nullopt)};
        nameValues(top, nullptr);
        layOutCopy(top, 0);
        for (const ValueId id : top.plan.graph.values.ids()) {
            const Value& value = top.plan.graph.values[id];
            if (value.given || value.throughout) touch(top.tensors[id], 0);
            if (value.exported || value.throughout) touch(top.tensors[id], now() - 1);
        }
        makeNamesUnique(m_out.graph.tensors);
        makeNamesUnique(m_out.graph.ops);
        return std::move(m_out);
    }

private:
    Step now() const { return static_cast<Step>(m_out.graph.ops.size()); }

    void touch(TensorId tensor, Step step) {
        for (std::optional next = tensor; next; next = m_out.graph.tensors[*next].details->viewOf) {
            Lifetime& life = m_out.lives.try_emplace(*next, step, step).first->second;
            life = life.joined({step, step});
        }
    }

    // What stands for a tensor or a view in one copy of a region.
    TensorId tensorFor(const Frame& frame, TensorId named, Node copy) {
        const TensorId owner = frame.tensors[frame.plan.graph.valueOf(m_model, named, copy)];
        if (named == m_model.ownerOf(named)) return owner;
        if (owner == m_model.ownerOf(named)) return named;
        const auto [view, isNew] = m_views.try_emplace({owner, named});
        if (isNew) {
            const std::string label = frame.labelOf(copy);
            view->second = m_out.graph.appendCopy(named, label.empty() ? "carried" : label,
                                                  Alias{owner, m_model.aliases[named].offset});
        }
        return view->second;
    }

    void nameValues(Frame& frame, const Caller* caller) {
        const Graph& graph = frame.plan.graph;
        frame.tensors.resize(graph.values.size());
        for (const ValueId id : graph.values.ids()) {
            const Value& value = graph.values[id];
            const auto original = value.origin ? value.origin->tensor() : std::nullopt;
            if (!original) continue;
            const Spot spot = frame.spotOf(id);
            std::optional<TensorId> tensor;
            if (value.kind != Kind::Own) {
                tensor = outerTensorFor(graph, value, spot, *caller);
            } else if (!m_out.spots.contains(*original)) {
                tensor = original;
            }
            const std::string label = value.kind == Kind::Carried ? "carried" : frame.labelOf(value.copy);
            frame.tensors[id] = tensor ? *tensor : m_out.graph.appendCopy(*original, label.empty() ? "inside" : label);
            if (value.kind == Kind::Own || (!value.isShared() && !value.bound)) m_out.spots[frame.tensors[id]] = spot;
        }
    }

    // The outer tensor itself, if the value is in its bytes. The timeline shows a loop that stops after its last copy.
    std::optional<TensorId> outerTensorFor(const Graph& graph, const Value& value, const Spot& spot,
                                           const Caller& caller) {
        const TensorId original = *value.origin->tensor();
        const TensorId outer = tensorFor(caller.frame, original, caller.frame.plan.graph.copyOf(caller.node));
        if (value.isShared() || value.bound) return outer;
        const bool inPlace = spot.at && m_out.spots[outer].at == spot.at;
        if (value.kind == Kind::Carried) return inPlace ? std::optional(outer) : std::nullopt;
        const bool rotates = caller.frame.plan.hostings.at(caller.node).rotating.contains(original);
        const bool isLast = caller.lastRegion && value.copy == graph.copies() - 1;
        return isLast && (inPlace || rotates) ? std::optional(outer) : std::nullopt;
    }

    void layOutCopy(const Frame& frame, Node copy) {
        const Graph& graph = frame.plan.graph;
        for (Node index = 0; index < std::ssize(graph.kernels); ++index) {
            const Kernel& kernel = graph.kernels[index];
            const Step first = now();
            for (const OpId op : kernel.ops) addOp(frame, op, copy);
            const auto op = static_cast<OpId>(first);
            const Step lastRead = now() - 1;
            if (!m_model.document.ops[kernel.ops.front()].regions.empty())
                layOutRegions({frame, copy * std::ssize(graph.kernels) + index, op});
            for (const TensorId read : kernel.reads) {
                for (const Step step : {first, lastRead}) touch(tensorFor(frame, read, copy), step);
            }
            for (const TensorId written : kernel.writes) {
                const TensorId tensor = tensorFor(frame, written, copy);
                if (m_out.graph.ops[op].regions.empty()) touch(tensor, first);
                touch(tensor, now() - 1);
                ReuseNote note = frame.plan.notes[graph.valueOf(m_model, written, copy)];
                if (note.input) note.input = tensorFor(frame, *note.input, copy);
                if (written == m_model.ownerOf(written)) noteFurthest(m_out.notes[tensor], note);
            }
        }
    }

    void addOp(const Frame& frame, OpId original, Node copy) {
        Op op = m_model.document.ops[original];
        op.regions.clear();
        m_out.graph.originalOps.append(original);
        if (!m_seenOps.insert(original).second) op.name = fmt::format("{} [{}]", op.name, frame.labelOf(copy));
        forEachNamedTensor(op, [&](TensorId& tensor) { tensor = tensorFor(frame, tensor, copy); });
        const OpId id = m_out.graph.ops.append(std::move(op));
        const auto& names = frame.plan.graph.names[copy];
        if (const auto workspace = names.find(Origin::workspaceOf(original)); workspace != names.end())
            m_out.spots[Origin::workspaceOf(id)] = frame.spotOf(workspace->second);
    }

    void layOutRegions(Caller caller) {
        const OpId original = m_out.graph.originalOf(caller.op);
        const std::vector<Scope> scopes = scopesOf(m_model.document, original);
        const Hosting& hosting = caller.frame.plan.hostings.at(caller.node);
        std::vector<TensorId> held;
        for (const Scope scope : scopes) {
            Frame frame{.plan = m_plans.at(scope),
                        .label = caller.frame.labelOf(caller.frame.plan.graph.copyOf(caller.node))};
            if (scopes.size() > 1) frame.label = fmt::format("branch {}", scope.region + 1);
            for (const auto host : hosting.outerValues[scope.region])
                frame.bases.append(host ? caller.frame.spotOf(*host) : Spot{});
            caller.lastRegion = scope == scopes.back();
            nameValues(frame, &caller);
            for (Node copy = 0; copy < frame.plan.graph.copies(); ++copy) addRegion(frame, copy, caller);
            for (const ValueId id : frame.plan.graph.values.ids()) {
                const Value& value = frame.plan.graph.values[id];
                if (value.given || value.throughout) touch(frame.tensors[id], stepOf(caller.op));
                if (value.isShared() || value.throughout) held.push_back(frame.tensors[id]);
            }
        }
        for (const TensorId tensor : held) touch(tensor, now() - 1);
    }

    void addRegion(const Frame& frame, Node copy, const Caller& caller) {
        const Graph& graph = frame.plan.graph;
        const Region& original = regionOf(m_model.document, *graph.scope);
        Region region{.steps = {.first = now()}};
        layOutCopy(frame, copy);
        region.steps.last = now() - 1;
        for (const auto& [from, to] : original.carries) {
            region.carries.push_back({tensorFor(frame, from, copy), tensorFor(frame, to, (copy + 1) % graph.copies())});
            touch(region.carries.back().from, region.steps.last);
        }
        for (const TensorId tested : original.condition) {
            region.condition.push_back(tensorFor(frame, tested, copy));
            const bool madeHere = graph.values[graph.valueOf(m_model, tested, copy)].copy == copy &&
                                  !graph.values[graph.valueOf(m_model, tested, copy)].given;
            touch(region.condition.back(), madeHere ? region.steps.last : region.steps.first - 1);
        }
        const Scope scope{caller.op, static_cast<std::uint32_t>(m_out.graph.ops[caller.op].regions.size())};
        std::vector<TensorId>& results = m_out.graph.regionResults[scope];
        const std::vector<TensorId>& outputs = m_model.document.ops[graph.scope->op].outputs;
        for (std::size_t index = 0; index < outputs.size(); ++index) {
            const bool named = graph.names[copy].contains(m_model.ownerOf(outputs[index]));
            results.push_back(named ? tensorFor(frame, outputs[index], copy)
                                    : m_out.graph.ops[caller.op].outputs[index]);
            if (named) touch(results.back(), region.steps.last);
        }
        m_out.graph.ops.edit(caller.op).regions.push_back(std::move(region));
    }

    const Model& m_model;
    const RegionPlans& m_plans;
    Unrolled m_out;
    std::map<std::pair<TensorId, TensorId>, TensorId> m_views;  // By the copy of the owner, and the original view.
    std::set<OpId> m_seenOps;
};

}  // namespace

Unrolled unroll(const Model& model, const RegionPlans& plans) {
    return Unroller(model, plans).run();
}

}  // namespace stowage::ccv
