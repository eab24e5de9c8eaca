#include "core/plan/ccv/folding.h"

namespace stowage::ccv {
namespace {

using NoteKind = ReuseNote::Kind;

class ResultFolder {
public:
    ResultFolder(const DocumentInfo& info, const Graph& graph, Blocks& blocks)
        : m_info(info), m_graph(graph), m_blocks(blocks), m_notes(graph.values.size()) {}

    Result<FoldNotes> run() {
        const ReuseLevel level = m_info.document.options.reuseInForce();
        for (Node node = 0; node < m_graph.order.size(); ++node) {
            const Op& op = opAt(node);
            if (op.inPlace != InPlace::Required) continue;
            tryFolding(node, NoteKind::InPlace, true);
            if (std::ranges::none_of(op.outputs, [&](TensorId result) { return runsInPlace(node, result); }))
                return failInPlace(m_info.document, level, op, m_notes[valueAt(node, op.outputs.front())]);
        }
        for (Node node = 0; node < m_graph.order.size(); ++node) {
            if (opAt(node).view) tryFolding(node, NoteKind::View, allowsViews(level));
        }
        for (Node node = 0; node < m_graph.order.size(); ++node) {
            if (opAt(node).inPlace == InPlace::Allowed) tryFolding(node, NoteKind::InPlace, allowsInPlace(level));
        }
        return std::move(m_notes);
    }

private:
    const Op& opAt(Node node) const { return m_info.document.ops[m_graph.kernelAt(node).ops.front()]; }
    ValueId valueAt(Node node, TensorId named) const { return m_graph.valueOf(m_info, named, m_graph.copyOf(node)); }

    Blocks::Position positionAt(Node node, TensorId named) const {
        const auto [block, offset] = m_blocks.positionOf(valueAt(node, named));
        return {block, offset + m_info.aliases[named].offset};
    }

    bool runsInPlace(Node node, TensorId result) const {
        const auto isExternal = [&](TensorId named) { return m_graph.values[valueAt(node, named)].external; };
        const auto holdsResult = [&](TensorId input) {
            return (isExternal(input) && isExternal(result)) || positionAt(node, input) == positionAt(node, result);
        };
        return m_info.sizeOf(result) == 0 || std::ranges::any_of(opAt(node).inputs, holdsResult);
    }

    void tryFolding(Node node, NoteKind way, bool allowed) {
        const Kernel& kernel = m_graph.kernelAt(node);
        for (const TensorId input : kernel.reads) {
            if (way == NoteKind::View && input != kernel.reads.front()) break;
            for (const TensorId result : kernel.writes) {
                const ValueId value = valueAt(node, result);
                ReuseNote& note = m_notes[value];
                if (note.shares()) continue;
                const NoteKind outcome = allowed ? obstacle(node, input, result, way).value_or(way) : NoteKind::Level;
                noteFurthest(note, {outcome, input});
                if (!note.shares()) continue;
                Block& moved = m_blocks.of(value);
                if (way == NoteKind::View && kernel.writes.size() == 1 && moved.writes.endsAt(node)) moved.writes = {};
                m_blocks.fold(m_graph.order, value, positionAt(node, input));
            }
        }
    }

    std::optional<NoteKind> obstacle(Node node, TensorId input, TensorId result, NoteKind way) const {
        const ValueId from = valueAt(node, input);
        const ValueId made = valueAt(node, result);
        const Blocks::Position position = positionAt(node, input);
        if (m_graph.kernelAt(node).ops.size() > 1) return NoteKind::Fused;
        const Value& value = m_graph.values[made];
        const bool early = !value.external && !m_blocks.of(made).life.startsAt(node);
        const bool filled = value.liveIn || value.alwaysLive || m_info.owners[m_info.ownerOf(result)].zeroed;
        if (result != m_info.ownerOf(result) || position.block == made || early || filled) return NoteKind::ResultTaken;
        // A view may have another shape than its input, but an in-place result may not.
        const bool alike =
            opAt(node).view ? m_info.sizeOf(input) == m_info.sizeOf(result) : m_info.haveOneShape(input, result);
        if (!alike || value.size == 0) return NoteKind::Size;
        const bool leftOutView =
            input != m_info.ownerOf(input) && m_info.document.tensors[input].role >= Role::Constant;
        if (m_graph.values[from].external || value.external || leftOutView) return NoteKind::Outside;
        if (m_graph.values[from].pool != value.pool) return NoteKind::Pool;
        // The result of an op that reads a rotating block may be all that is there, and must then be aligned itself.
        const Bytes alignment =
            m_blocks.of(from).rotates ? m_info.rounded(1) : m_info.document.tensors[result].alignment;
        if (position.offset % alignment != 0) return NoteKind::Pinned;
        if (overlapsPartly(node, input)) return NoteKind::Part;
        if (!mayMove(m_graph, m_blocks, made, position)) return NoteKind::Carried;
        return way == NoteKind::View ? viewObstacle(node, from, made)
                                     : overwriteObstacle(m_graph, m_blocks, node, from);
    }

    bool overlapsPartly(Node node, TensorId input) const {
        const Blocks::Position position = positionAt(node, input);
        return std::ranges::any_of(m_graph.kernelAt(node).reads, [&](TensorId other) {
            const Blocks::Position at = positionAt(node, other);
            const bool identical = at == position && m_info.sizeOf(other) == m_info.sizeOf(input);
            return at.block == position.block && !identical && at.offset < position.offset + m_info.sizeOf(input) &&
                   position.offset < at.offset + m_info.sizeOf(other);
        });
    }

    std::optional<NoteKind> viewObstacle(Node node, ValueId from, ValueId made) const {
        const Block& base = m_blocks.of(from);
        const Block& view = m_blocks.of(made);
        const bool onlyRead = view.writes.endsAt(node) && !(m_graph.scope && view.isProtected);
        if (!onlyRead) return overwriteObstacle(m_graph, m_blocks, node, from);
        if (base.rotates || m_graph.values[from].isShared() || m_graph.values[from].carriedOn) return NoteKind::Carried;
        const auto isDone = [&](Node writer) { return m_graph.order.isBefore(writer, node); };
        return std::ranges::all_of(base.writes.tails, isDone) ? std::nullopt : std::optional(NoteKind::Rewritten);
    }

    const DocumentInfo& m_info;
    const Graph& m_graph;
    Blocks& m_blocks;
    FoldNotes m_notes;
};

}  // namespace

Result<FoldNotes> foldResults(const DocumentInfo& info, const Graph& graph, Blocks& blocks) {
    return ResultFolder(info, graph, blocks).run();
}

std::optional<NoteKind> overwriteObstacle(const Graph& graph, const Blocks& blocks, Node node, ValueId input) {
    const Block& block = blocks.of(input);
    if (block.isProtected) return graph.scope || block.rotates ? NoteKind::Carried : NoteKind::Protected;
    if (!block.life.endsAt(node)) {
        const auto isLater = [&](Node tail) { return graph.order.isBefore(node, tail); };
        return std::ranges::any_of(block.life.tails, isLater) ? NoteKind::StillNeeded : NoteKind::Concurrent;
    }
    return block.writes.endsAt(node) ? std::optional(NoteKind::Given) : std::nullopt;
}

bool mayMove(const Graph& graph, const Blocks& blocks, ValueId result, Blocks::Position position) {
    const auto target = blocks.of(result).onlyFoldsInto;
    return !graph.values[result].carriedOn && (!target || blocks.positionOf(*target) == position);
}

}  // namespace stowage::ccv
