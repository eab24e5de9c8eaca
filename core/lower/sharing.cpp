#include "core/lower/sharing.h"

#include "core/model/nesting.h"
#include "core/model/shape.h"

namespace stowage {
namespace {

using Kind = ReuseNote::Kind;

// The tensors that lie in one tensor's bytes, taken together.
struct AliasSet {
    Lifetime life{maxStep, 0};
    Step lastWrite = -1;
    Step heldUntil = -1;  // The end of the last loop or choice that needs these bytes intact.
    bool isProtected = false;
    bool whatIf = false;
    bool pinned = false;
    bool zeroed = false;
    Bytes alignment = 1;  // The largest alignment of any member.

    void merge(const AliasSet& other) {
        life = life.joined(other.life);
        lastWrite = std::max(lastWrite, other.lastWrite);
        heldUntil = std::max(heldUntil, other.heldUntil);
        isProtected = isProtected || other.isProtected;
        whatIf = whatIf || other.whatIf;
        pinned = pinned || other.pinned;
        zeroed = zeroed || other.zeroed;
        alignment = std::max(alignment, other.alignment);
    }
};

// An input can have as many bytes as the result and yet fewer, wider elements, each of which is read several times.
bool broadcasts(const TensorDetails& input, const TensorDetails& result) {
    return input.shape && result.shape && packedSize(*input.shape, 8) < packedSize(*result.shape, 8);
}

class ReusePass {
public:
    ReusePass(Problem& problem, Storage& storage, RecordedOffsets recorded)
        : m_problem(problem),
          m_graph(problem.graph),
          m_storage(storage),
          m_recorded(recorded),
          m_level(problem.document.options.reuseInForce()),
          m_aliasSets(storage.size()),
          m_useCounts(storage.size()) {
        for (const TensorId id : storage.ids()) {
            const Tensor& tensor = m_graph.tensors[id];
            aliasSetOf(id).merge({.life = storage[id].life,
                                  .isProtected = storage[id].kept || tensor.role == Role::Output,
                                  .whatIf = storage[id].whatIf,
                                  .pinned = tensor.pin.has_value(),
                                  .zeroed = tensor.details->zeroed,
                                  .alignment = tensor.alignment});
        }
        for (const OpId id : m_graph.ops.ids()) noteUses(id);
    }

    Status run() {
        for (const OpId id : m_graph.ops.ids()) {
            const Op& op = m_graph.ops[id];
            if (op.inPlace == InPlace::Required && !require(id))
                return failInPlace(m_graph, m_level, op,
                                   op.outputs.empty() ? ReuseNote{} : m_problem.reuse[op.outputs[0]]);
        }
        for (const OpId id : m_graph.ops.ids()) {
            if (m_graph.ops[id].view) attempt(id, Kind::View, allowsViews(m_level));
        }
        for (const OpId id : m_graph.ops.ids()) {
            if (m_graph.ops[id].inPlace == InPlace::Allowed) attempt(id, Kind::InPlace, allowsInPlace(m_level));
        }
        for (const TensorId id : m_storage.ids()) aliasOf(id);
        return {};
    }

private:
    void noteUses(OpId id) {
        const Op& op = m_graph.ops[id];
        const auto write = [&](TensorId tensor) { aliasSetOf(tensor).lastWrite = stepOf(id); };
        for (const TensorId input : op.inputs) ++m_useCounts[input];
        std::ranges::for_each(op.outputs, write);
        if (op.regions.empty()) return;
        forEachNamedTensor(op, [&](TensorId tensor) {
            Step& until = aliasSetOf(tensor).heldUntil;
            until = std::max(until, spanOf(m_graph, id).last);
        });
        // A view made inside the body is dead before the carry overwrites its base, so only earlier ones are at risk.
        for (const Carry& carry : op.regions.front().carries) write(carry.to);
    }

    // Finds where a tensor lies after the moves so far, with path compression as in union-find.
    Alias aliasOf(TensorId tensor) {
        Alias& alias = m_storage[tensor].alias;
        for (Alias above = m_storage[alias.owner].alias; above.owner != alias.owner;
             above = m_storage[alias.owner].alias)
            alias = {above.owner, above.offset + alias.offset};
        return alias;
    }

    AliasSet& aliasSetOf(TensorId tensor) { return m_aliasSets[aliasOf(tensor).owner]; }
    Bytes size(TensorId tensor) const { return sizeOf(m_graph.tensors[tensor]).value_or(0); }

    // Returns whether an op that must run in place does so. That includes an op whose input and result are both outside
    // the arena, or are declared to share bytes.
    bool require(OpId id) {
        const Op& op = m_graph.ops[id];
        const auto isSettled = [&](TensorId result) {
            const auto sharesBytes = [&](TensorId input) {
                const bool bothOutside = !m_storage[input].isPlaced() && !m_storage[result].isPlaced();
                return size(input) == size(result) && (bothOutside || aliasOf(input) == aliasOf(result));
            };
            return size(result) == 0 || std::ranges::any_of(op.inputs, sharesBytes);
        };
        attempt(id, Kind::InPlace, true);
        return std::ranges::any_of(op.outputs, isSettled);
    }

    void attempt(OpId id, Kind sharing, bool allowed) {
        const Op& op = m_graph.ops[id];
        for (const TensorId result : op.outputs) {
            ReuseNote& note = m_problem.reuse[result];
            if (note.shares()) continue;
            const Kind barrier = allowed ? resultObstacle(id, result) : Kind::Level;
            noteFurthest(note, {barrier});
            if (barrier != Kind::Size) continue;
            for (const TensorId input : op.inputs) {
                if (sharing == Kind::View && input != op.inputs.front()) break;  // Further inputs only give the shape.
                const auto obstacle = placeObstacle(op, input, result);
                const auto later = [&] {
                    return sharing == Kind::View ? viewObstacle(id, input, result) : overwriteObstacle(id, input);
                };
                noteFurthest(note, {obstacle ? *obstacle : later().value_or(sharing), input});
                if (!note.shares()) continue;
                move(id, result, input, sharing);
                break;
            }
        }
    }

    bool followsXnnpack(const Op& op) const { return m_level == ReuseLevel::Xnnpack && op.inPlace == InPlace::Allowed; }
    bool isInnerAndReadOnce(TensorId id) const { return !m_graph.tensors[id].role && m_useCounts[id] == 1; }

    // Returns Kind::Size if the result has no obstacle, since that is the first check that concerns an input.
    Kind resultObstacle(OpId id, TensorId result) {
        const Op& op = m_graph.ops[id];
        if (m_problem.fusion.kernelOf(id).length() > 1) return Kind::Fused;
        const bool early = m_storage[result].isPlaced() && aliasSetOf(result).life.first < stepOf(id);
        const bool filled =
            aliasSetOf(result).zeroed || m_storage[result].kept || m_graph.tensors[result].role == Role::Input;
        if (aliasOf(result).owner != result || early || filled) return Kind::ResultTaken;
        if (followsXnnpack(op) && (result != op.outputs.front() || !isInnerAndReadOnce(result)))
            return Kind::ResultUses;
        return Kind::Size;
    }

    std::optional<Kind> placeObstacle(const Op& op, TensorId input, TensorId result) {
        const Alias alias = aliasOf(input);
        const Tensor& owner = m_graph.tensors[alias.owner];
        const Tensor& moved = m_graph.tensors[result];
        if (size(input) != size(result) || size(result) == 0 || alias.owner == result) return Kind::Size;
        if (op.fusion == FusionKind::Simple && broadcasts(*m_graph.tensors[input].details, *moved.details))
            return Kind::Size;
        if (!m_storage[input].isPlaced() || !m_storage[result].isPlaced()) return Kind::Outside;
        if (owner.pool != moved.pool) return Kind::Pool;
        const bool required = op.inPlace == InPlace::Required;
        if (!required && (aliasSetOf(input).whatIf || aliasSetOf(result).whatIf)) return Kind::Edited;

        // A pin that grows longer could run into another, so it is shared only where the user has asked for that.
        const bool samePin = moved.pin && owner.pin && *moved.pin == *owner.pin + alias.offset;
        const int pins = int{aliasSetOf(input).pinned} + int{aliasSetOf(result).pinned};
        if (!samePin && pins > (required ? 1 : 0)) return Kind::Pinned;
        if (alias.offset % aliasSetOf(result).alignment != 0) return Kind::Pinned;
        const bool recordedApart =
            moved.recordedOffset != owner.recordedOffset || moved.recordedArena != owner.recordedArena;
        if (!required && m_recorded == RecordedOffsets::Binding && recordedApart) return Kind::Pinned;

        // Keeping a large tensor alive for the sake of a slice would cost more than it saves.
        if (!required && size(input) != size(alias.owner)) return Kind::Part;
        const auto overlapsPartly = [&](TensorId other) {
            const Alias at = aliasOf(other);
            return at.owner == alias.owner && at.offset < alias.offset + size(input) &&
                   alias.offset < at.offset + size(other) && (at.offset != alias.offset || size(other) != size(input));
        };
        return std::ranges::any_of(op.inputs, overlapsPartly) ? std::optional(Kind::Part) : std::nullopt;
    }

    std::optional<Kind> overwriteObstacle(OpId id, TensorId input) {
        const AliasSet& aliasSet = aliasSetOf(input);
        if (followsXnnpack(m_graph.ops[id]) && !isInnerAndReadOnce(input)) return Kind::InputUses;
        if (aliasSet.isProtected) return Kind::Protected;
        if (aliasSet.heldUntil >= stepOf(id)) return Kind::Carried;
        if (aliasSet.life.last > stepOf(id)) return Kind::StillNeeded;
        if (aliasSet.lastWrite == stepOf(id)) return Kind::Given;
        return std::nullopt;
    }

    std::optional<Kind> viewObstacle(OpId id, TensorId input, TensorId result) {
        if (aliasSetOf(input).lastWrite >= stepOf(id)) return Kind::Rewritten;
        const bool changes = aliasSetOf(result).lastWrite > stepOf(id);
        return changes && overwriteObstacle(id, input) ? std::optional(Kind::Rewritten) : std::nullopt;
    }

    void move(OpId id, TensorId result, TensorId input, Kind sharing) {
        AliasSet moved = aliasSetOf(result);
        if (sharing == Kind::View && moved.lastWrite == stepOf(id) && m_graph.ops[id].outputs.size() == 1)
            moved.lastWrite = -1;
        aliasSetOf(input).merge(moved);
        m_storage[result].alias = aliasOf(input);
    }

    Problem& m_problem;
    const LoweredGraph& m_graph;
    Storage& m_storage;
    RecordedOffsets m_recorded;
    ReuseLevel m_level;
    IdVector<TensorId, AliasSet> m_aliasSets;  // By owner.
    IdVector<TensorId, std::uint32_t> m_useCounts;
};

}  // namespace

Status shareBytes(Problem& problem, Storage& storage, RecordedOffsets recorded) {
    problem.reuse.resize(storage.size());
    const auto isMarked = [](const Op& op) { return op.view || op.inPlace != InPlace::No; };
    return problem.graph.ops.any(isMarked) ? ReusePass(problem, storage, recorded).run() : Status{};
}

}  // namespace stowage
