#include "core/lower/sharing.h"

#include "core/model/nesting.h"
#include "core/model/shape.h"

namespace stowage {
namespace {

using Kind = ReuseNote::Kind;

// The tensors that lie in one tensor's bytes, taken together.
struct Family {
    Lifetime life{maxStep, 0};
    Step lastWrite = -1;
    Step heldUntil = -1;  // The end of the last loop or choice that needs it intact.
    bool guarded = false;
    bool whatIf = false;
    bool pinned = false;
    bool zeroed = false;
    Bytes alignment = 1;  // The strictest.

    void absorb(const Family& other) {
        life = life.joined(other.life);
        lastWrite = std::max(lastWrite, other.lastWrite);
        heldUntil = std::max(heldUntil, other.heldUntil);
        guarded = guarded || other.guarded;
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
          m_families(storage.size()),
          m_useCounts(storage.size()) {
        for (const TensorId id : storage.ids()) {
            const Tensor& tensor = m_graph.tensors[id];
            familyOf(id).absorb({.life = storage[id].life,
                                 .guarded = storage[id].kept || tensor.role == Role::Output,
                                 .whatIf = storage[id].whatIf,
                                 .pinned = tensor.pin.has_value(),
                                 .zeroed = tensor.details->zeroed,
                                 .alignment = tensor.alignment});
        }
        for (const OpId id : m_graph.ops.ids()) survey(id);
    }

    Status run() {
        for (const OpId id : m_graph.ops.ids()) {
            const Op& op = m_graph.ops[id];
            if (op.inPlace == InPlace::Required && !require(id))
                return failInPlace(m_graph, m_level, op, op.outputs.empty() ? ReuseNote{} : m_problem.reuse[op.outputs[0]]);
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
    void survey(OpId id) {
        const Op& op = m_graph.ops[id];
        const auto write = [&](TensorId tensor) { familyOf(tensor).lastWrite = stepOf(id); };
        for (const TensorId input : op.inputs) ++m_useCounts[input];
        std::ranges::for_each(op.outputs, write);
        if (op.regions.empty()) return;
        forEachNamedTensor(op, [&](TensorId tensor) {
            Step& until = familyOf(tensor).heldUntil;
            until = std::max(until, spanOf(m_graph, id).last);
        });
        // A view made inside the body is dead before the carry overwrites its base, so only earlier ones are at risk.
        for (const Carry& carry : op.regions.front().carries) write(carry.to);
    }

    // Follows earlier moves, and shortens the path.
    Alias aliasOf(TensorId tensor) {
        Alias& alias = m_storage[tensor].alias;
        for (Alias above = m_storage[alias.owner].alias; above.owner != alias.owner; above = m_storage[alias.owner].alias)
            alias = {above.owner, above.offset + alias.offset};
        return alias;
    }

    Family& familyOf(TensorId tensor) { return m_families[aliasOf(tensor).owner]; }
    Bytes size(TensorId tensor) const { return sizeOf(m_graph.tensors[tensor]).value_or(0); }

    // An op whose result is outside the arena, or is declared to be its input's bytes, is not ours to arrange.
    bool require(OpId id) {
        const Op& op = m_graph.ops[id];
        const auto isSettled = [&](TensorId result) {
            const auto lendsBytes = [&](TensorId input) {
                const bool bothOutside = !m_storage[input].isPlaced() && !m_storage[result].isPlaced();
                return size(input) == size(result) && (bothOutside || aliasOf(input) == aliasOf(result));
            };
            return size(result) == 0 || std::ranges::any_of(op.inputs, lendsBytes);
        };
        attempt(id, Kind::InPlace, true);
        return std::ranges::any_of(op.outputs, isSettled);
    }

    void attempt(OpId id, Kind way, bool allowed) {
        const Op& op = m_graph.ops[id];
        for (const TensorId result : op.outputs) {
            ReuseNote& note = m_problem.reuse[result];
            if (note.shares()) continue;
            const Kind barrier = allowed ? resultObstacle(id, result) : Kind::Level;
            noteFurthest(note, {barrier});
            if (barrier != Kind::Size) continue;
            for (const TensorId input : op.inputs) {
                if (way == Kind::View && input != op.inputs.front()) break;  // The others only say how to look at it.
                const auto obstacle = placeObstacle(op, input, result);
                const auto later = [&] {
                    return way == Kind::View ? viewObstacle(id, input, result) : overwriteObstacle(id, input);
                };
                noteFurthest(note, {obstacle ? *obstacle : later().value_or(way), input});
                if (!note.shares()) continue;
                move(id, result, input, way);
                break;
            }
        }
    }

    bool followsXnnpack(const Op& op) const { return m_level == ReuseLevel::Xnnpack && op.inPlace == InPlace::Allowed; }
    bool isInnerAndReadOnce(TensorId id) const { return !m_graph.tensors[id].role && m_useCounts[id] == 1; }

    // Kind::Size, the first that concerns an input, if there is none.
    Kind resultObstacle(OpId id, TensorId result) {
        const Op& op = m_graph.ops[id];
        if (m_problem.fusion.kernelOf(id).length() > 1) return Kind::Fused;
        const bool early = m_storage[result].isPlaced() && familyOf(result).life.first < stepOf(id);
        const bool filled =
            familyOf(result).zeroed || m_storage[result].kept || m_graph.tensors[result].role == Role::Input;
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
        if (!required && (familyOf(input).whatIf || familyOf(result).whatIf)) return Kind::Edited;

        // A pin that grows longer could run into another, so it is shared only where the user has asked for that.
        const bool samePin = moved.pin && owner.pin && *moved.pin == *owner.pin + alias.offset;
        const int pins = int{familyOf(input).pinned} + int{familyOf(result).pinned};
        if (!samePin && pins > (required ? 1 : 0)) return Kind::Pinned;
        if (alias.offset % familyOf(result).alignment != 0) return Kind::Pinned;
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
        const Family& family = familyOf(input);
        if (followsXnnpack(m_graph.ops[id]) && !isInnerAndReadOnce(input)) return Kind::InputUses;
        if (family.guarded) return Kind::Protected;
        if (family.heldUntil >= stepOf(id)) return Kind::Carried;
        if (family.life.last > stepOf(id)) return Kind::StillNeeded;
        if (family.lastWrite == stepOf(id)) return Kind::Given;
        return std::nullopt;
    }

    std::optional<Kind> viewObstacle(OpId id, TensorId input, TensorId result) {
        if (familyOf(input).lastWrite >= stepOf(id)) return Kind::Rewritten;
        const bool changes = familyOf(result).lastWrite > stepOf(id);
        return changes && overwriteObstacle(id, input) ? std::optional(Kind::Rewritten) : std::nullopt;
    }

    void move(OpId id, TensorId result, TensorId input, Kind way) {
        Family moved = familyOf(result);
        if (way == Kind::View && moved.lastWrite == stepOf(id) && m_graph.ops[id].outputs.size() == 1)
            moved.lastWrite = -1;
        familyOf(input).absorb(moved);
        m_storage[result].alias = aliasOf(input);
    }

    Problem& m_problem;
    const LoweredGraph& m_graph;
    Storage& m_storage;
    RecordedOffsets m_recorded;
    ReuseLevel m_level;
    IdVector<TensorId, Family> m_families;  // By owner.
    IdVector<TensorId, std::uint32_t> m_useCounts;
};

}  // namespace

Status shareBytes(Problem& problem, Storage& storage, RecordedOffsets recorded) {
    problem.reuse.resize(storage.size());
    const auto isMarked = [](const Op& op) { return op.view || op.inPlace != InPlace::No; };
    return problem.graph.ops.any(isMarked) ? ReusePass(problem, storage, recorded).run() : Status{};
}

}  // namespace stowage
