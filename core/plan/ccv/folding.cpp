#include "core/plan/ccv/folding.h"

namespace stowage::ccv {
namespace {

using NoteKind = ReuseNote::Kind;

class Folder {
public:
    Folder(const Model& model, const Graph& graph, Blocks& blocks)
        : m_model(model), m_graph(graph), m_blocks(blocks), m_notes(graph.values.size()) {}

    Result<FoldNotes> run() {
        const ReuseLevel level = m_model.document.options.reuseInForce();
        for (Node node = 0; node < m_graph.order.size(); ++node) {
            const Op& op = opAt(node);
            if (op.inPlace != InPlace::Required) continue;
            attempt(node, NoteKind::InPlace, true);
            if (std::ranges::none_of(op.outputs, [&](TensorId result) { return isSettled(node, result); }))
                return failInPlace(m_model.document, m_model.document.options.reuseInForce(), op,
                                   m_notes[valueAt(node, op.outputs.front())]);
        }
        for (Node node = 0; node < m_graph.order.size(); ++node) {
            if (opAt(node).view) attempt(node, NoteKind::View, allowsViews(level));
        }
        for (Node node = 0; node < m_graph.order.size(); ++node) {
            if (opAt(node).inPlace == InPlace::Allowed) attempt(node, NoteKind::InPlace, allowsInPlace(level));
        }
        return std::move(m_notes);
    }

private:
    const Op& opAt(Node node) const { return m_model.document.ops[m_graph.kernelAt(node).ops.front()]; }
    ValueId valueAt(Node node, TensorId named) const { return m_graph.valueOf(m_model, named, m_graph.copyOf(node)); }

    Blocks::Site siteAt(Node node, TensorId named) const {
        const auto [block, offset] = m_blocks.siteOf(valueAt(node, named));
        return {block, offset + m_model.aliases[named].offset};
    }

    bool isSettled(Node node, TensorId result) const {
        return m_model.sizeOf(result) == 0 || std::ranges::any_of(opAt(node).inputs, [&](TensorId input) {
                   const bool bothBound =
                       m_graph.values[valueAt(node, input)].bound && m_graph.values[valueAt(node, result)].bound;
                   return bothBound || siteAt(node, input) == siteAt(node, result);
               });
    }

    void attempt(Node node, NoteKind way, bool allowed) {
        const Kernel& kernel = m_graph.kernelAt(node);
        for (const TensorId input : kernel.reads) {
            if (way == NoteKind::View && input != kernel.reads.front()) break;
            for (const TensorId result : kernel.writes) {
                ReuseNote& note = m_notes[valueAt(node, result)];
                if (note.shares()) continue;
                noteFurthest(note,
                             {allowed ? obstacle(node, input, result, way).value_or(way) : NoteKind::Level, input});
                if (!note.shares()) continue;
                Block& moved = m_blocks.of(valueAt(node, result));
                if (way == NoteKind::View && kernel.writes.size() == 1 && moved.writes.endsAt(node)) moved.writes = {};
                m_blocks.fold(m_graph.order, valueAt(node, result), siteAt(node, input));
            }
        }
    }

    std::optional<NoteKind> obstacle(Node node, TensorId input, TensorId result, NoteKind way) const {
        const ValueId from = valueAt(node, input);
        const ValueId made = valueAt(node, result);
        const Blocks::Site site = siteAt(node, input);
        if (m_graph.kernelAt(node).ops.size() > 1) return NoteKind::Fused;
        const Value& value = m_graph.values[made];
        const bool early = !value.bound && !m_blocks.of(made).touches.startsAt(node);
        const bool filled = value.given || value.throughout || m_model.families[m_model.ownerOf(result)].zeroed;
        if (result != m_model.ownerOf(result) || site.block == made || early || filled) return NoteKind::ResultTaken;
        // A view is another shape by its nature.
        const bool alike =
            opAt(node).view ? m_model.sizeOf(input) == m_model.sizeOf(result) : m_model.haveOneShape(input, result);
        if (!alike || value.size == 0) return NoteKind::Size;
        const bool leftOutView =
            input != m_model.ownerOf(input) && m_model.document.tensors[input].role >= Role::Constant;
        if (m_graph.values[from].bound || value.bound || leftOutView) return NoteKind::Outside;
        if (m_graph.values[from].pool != value.pool) return NoteKind::Pool;
        // The result of an op that reads a rotating block may be all that is there, and must then be aligned itself.
        const Bytes alignment =
            m_blocks.of(from).rotates ? m_model.rounded(1) : m_model.document.tensors[result].alignment;
        if (site.offset % alignment != 0) return NoteKind::Pinned;
        if (overlapsPartly(node, input)) return NoteKind::Part;
        if (!mayMove(m_graph, m_blocks, made, site)) return NoteKind::Carried;
        return way == NoteKind::View ? viewObstacle(node, from, made)
                                     : overwriteObstacle(m_graph, m_blocks, node, from);
    }

    bool overlapsPartly(Node node, TensorId input) const {
        const Blocks::Site site = siteAt(node, input);
        return std::ranges::any_of(m_graph.kernelAt(node).reads, [&](TensorId other) {
            const Blocks::Site at = siteAt(node, other);
            const bool identical = at == site && m_model.sizeOf(other) == m_model.sizeOf(input);
            return at.block == site.block && !identical && at.offset < site.offset + m_model.sizeOf(input) &&
                   site.offset < at.offset + m_model.sizeOf(other);
        });
    }

    std::optional<NoteKind> viewObstacle(Node node, ValueId from, ValueId made) const {
        const Block& base = m_blocks.of(from);
        const Block& view = m_blocks.of(made);
        const bool onlyRead = view.writes.endsAt(node) && !(m_graph.scope && view.guarded);
        if (!onlyRead) return overwriteObstacle(m_graph, m_blocks, node, from);
        if (base.rotates || m_graph.values[from].isShared() || m_graph.values[from].handed) return NoteKind::Carried;
        const auto isDone = [&](Node writer) { return m_graph.order.isBefore(writer, node); };
        return std::ranges::all_of(base.writes.tails, isDone) ? std::nullopt : std::optional(NoteKind::Rewritten);
    }

    const Model& m_model;
    const Graph& m_graph;
    Blocks& m_blocks;
    FoldNotes m_notes;
};

}  // namespace

Result<FoldNotes> foldResults(const Model& model, const Graph& graph, Blocks& blocks) {
    return Folder(model, graph, blocks).run();
}

std::optional<NoteKind> overwriteObstacle(const Graph& graph, const Blocks& blocks, Node node, ValueId input) {
    const Block& block = blocks.of(input);
    if (block.guarded) return graph.scope || block.rotates ? NoteKind::Carried : NoteKind::Protected;
    if (!block.touches.endsAt(node)) {
        const auto isLater = [&](Node tail) { return graph.order.isBefore(node, tail); };
        return std::ranges::any_of(block.touches.tails, isLater) ? NoteKind::StillNeeded : NoteKind::Concurrent;
    }
    return block.writes.endsAt(node) ? std::optional(NoteKind::Given) : std::nullopt;
}

bool mayMove(const Graph& graph, const Blocks& blocks, ValueId result, Blocks::Site site) {
    const auto target = blocks.of(result).onlyFoldsInto;
    return !graph.values[result].handed && (!target || blocks.siteOf(*target) == site);
}

}  // namespace stowage::ccv
