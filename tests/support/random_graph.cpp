#include "tests/support/random_graph.h"

namespace stowage::test {
namespace {

using Tensors = std::vector<TensorId>;

class GraphMaker {
public:
    explicit GraphMaker(std::mt19937_64& random) : m_random(random) {}

    Document make(int depth) {
        m_document.options = {
            .alignment = 16,
            .io = std::array{IoMode::Planned, IoMode::Planned, IoMode::Kept, IoMode::Outside}[below(4)]};
        Tensors visible;
        for (std::size_t left = 1 + below(3); left > 0; --left) {
            visible.push_back(addTensor({}, anySize()));
            m_document.tensors.edit(visible.back()).role = visible.size() == 3 ? Role::Constant : Role::Input;
        }
        addOps({}, visible, 2 + below(9), depth);
        for (const TensorId output : {visible.back(), pick(visible)}) {
            if (!m_document.tensors[output].role) m_document.tensors.edit(output).role = Role::Output;
        }
        return m_document;
    }

private:
    std::size_t below(std::size_t limit) { return m_random() % limit; }
    bool oneIn(std::size_t count) { return below(count) == 0; }
    Bytes anySize() { return std::array{32, 64, 64, 64, 100, 128, 256}[below(7)]; }
    Bytes size(TensorId id) const { return *m_document.tensors[id].size; }

    // Mostly a recent one, so that lifetimes are short and bytes are reused.
    TensorId pick(const Tensors& from) {
        return from[from.size() - 1 - below(oneIn(3) ? from.size() : std::min<std::size_t>(from.size(), 2))];
    }

    TensorId addTensor(std::optional<Scope> declaredIn, Bytes bytes) {
        return m_document.tensors.append({.name = fmt::format("t{}", m_document.tensors.size()),
                                          .size = bytes,
                                          .pool = oneIn(15) ? findOrAddPool(m_document, "gpu") : defaultPool,
                                          .details = TensorDetails{.declaredIn = declaredIn}});
    }

    TensorId addView(std::optional<Scope> declaredIn, TensorId base, Bytes offset, Bytes bytes) {
        return m_document.tensors.append(
            {.name = fmt::format("v{}", m_document.tensors.size()),
             .size = bytes,
             .details = TensorDetails{.viewOf = base, .viewOffset = offset, .declaredIn = declaredIn}});
    }

    OpId addOp(Op op) {
        op.name = fmt::format("op{}", m_document.ops.size());
        if (oneIn(8)) op.workspace = anySize();
        return m_document.ops.append(std::move(op));
    }

    void compute(const Tensors& visible, Tensors outputs) {
        Op op{.inputs = {pick(visible)}, .outputs = std::move(outputs)};
        while (oneIn(3)) op.inputs.push_back(pick(visible));
        op.view = oneIn(5);
        op.inPlace = oneIn(2) ? InPlace::Allowed : InPlace::No;
        if (!oneIn(4))
            op.fusion =
                std::array{FusionKind::Complex, FusionKind::Simple, FusionKind::Simple, FusionKind::Output}[below(4)];
        addOp(std::move(op));
    }

    void addOps(std::optional<Scope> scope, Tensors& visible, std::size_t count, int depth) {
        for (; count > 0; --count) {
            Tensors made{addTensor(scope, oneIn(2) ? size(visible.back()) : anySize())};
            const Bytes half = size(made.front()) / 2;
            if (oneIn(6)) made.push_back(addTensor(scope, anySize()));
            if (depth > 0 && oneIn(4)) {
                addControl(visible, made, depth - 1);
            } else if (oneIn(10)) {
                made.resize(1);
                for (const Bytes offset : {Bytes{0}, half})
                    compute(visible, {addView(scope, made.front(), offset, half)});
            } else if (oneIn(15)) {
                made.resize(1);
                m_document.tensors.edit(made.front()).details.set(&TensorDetails::zeroed, true);
                addOp({.inputs = {made.front(), pick(visible)}, .outputs = made});
            } else {
                compute(visible, made);
            }
            visible.insert(visible.end(), made.begin(), made.end());
            if (oneIn(8)) visible.push_back(addView(scope, made.front(), oneIn(2) ? half : 0, half));
        }
    }

    void addControl(const Tensors& visible, const Tensors& outputs, int depth) {
        const bool loops = !oneIn(3);
        const OpId id = addOp({.outputs = outputs, .control = loops ? Control::Loop : Control::Choice});
        const std::size_t regions = loops ? 1 : 1 + below(3);
        for (std::uint32_t index = 0; index < regions; ++index) {
            const Scope scope{id, index};
            Region region{.steps = {.first = static_cast<Step>(m_document.ops.size())}};
            Tensors inside = visible;
            if (loops) region.carries = chooseCarries(scope, inside, outputs);
            addOps(scope, inside, below(4), depth);
            for (const TensorId output : outputs) {
                if (depth > 0 && oneIn(6)) {
                    addControl(inside, {output}, depth - 1);
                } else {
                    compute(inside, {output});
                }
                inside.push_back(output);
            }
            addOps(scope, inside, below(3) / 2, depth);
            if (loops && oneIn(3)) region.condition.push_back(pick(inside));
            region.steps.last = static_cast<Step>(m_document.ops.size()) - 1;
            m_document.ops.edit(id).regions.push_back(std::move(region));
        }
    }

    // Chains from each output, through outer tensors and new ones of the body.
    std::vector<Carry> chooseCarries(Scope scope, Tensors& inside, const Tensors& outputs) {
        std::vector<Carry> carries;
        for (TensorId from : outputs) {
            for (bool more = !oneIn(6); more; more = oneIn(4)) {
                const auto suits = [&](TensorId id) {
                    const Tensor& tensor = m_document.tensors[id];
                    return !tensor.details->viewOf && tensor.role != Role::Constant &&
                           (size(id) == size(from) || oneIn(8)) && std::ranges::count(carries, id, &Carry::to) == 0;
                };
                const auto outer = std::ranges::find_if(inside.rbegin(), inside.rend(), suits);
                const TensorId to = outer == inside.rend() ? addTensor(scope, size(from)) : *outer;
                inside.push_back(to);
                carries.push_back({from, to});
                if (!oneIn(5)) from = to;
            }
        }
        return carries;
    }

    std::mt19937_64& m_random;
    Document m_document{.name = "random graph"};
};

}  // namespace

Document randomGraph(std::mt19937_64& random, int depth) {
    return GraphMaker(random).make(depth);
}

}  // namespace stowage::test
