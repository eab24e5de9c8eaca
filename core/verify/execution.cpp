#include "core/verify/execution.h"

#include "core/lower/storage.h"
#include "core/model/nesting.h"
#include "core/verify/operands.h"
#include "core/verify/path_coverage.h"
#include "core/verify/run_history.h"

#include <set>

namespace stowage {
namespace {

using Event = SymbolicMemory::Event;
using Operand = SymbolicMemory::Operand;
using Contents = SymbolicMemory::Contents;

// One run of the whole graph. It goes on after a fault, and reports the first.
class Run {
public:
    Run(const Problem& problem, const Plan& plan, const HappensBefore* order, PathCoverage& coverage)
        : m_problem(problem),
          m_document(problem.document),
          m_graph(problem.graph),
          m_coverage(coverage),
          m_operands(problem, plan),
          m_memory(m_document.tensors.size() + 1, plan.arenas.size(), orderingBy(order)) {}

    Status run() {
        setInputs();
        runRegion(std::nullopt, {});
        collectOutputs();
        return m_status;
    }

private:
    SymbolicMemory::Ordering orderingBy(const HappensBefore* order) const {
        if (!order) return {};
        return [this, order](Event earlier, Event later) { return m_history.isOrdered(*order, earlier, later); };
    }

    const Op& originalOp(OpId id) const { return m_document.ops[m_graph.originalOf(id)]; }
    std::vector<OperandName> inputsOf(OpId id) const { return paired(originalOp(id).inputs, m_graph.ops[id].inputs); }
    std::vector<OperandName> outputsOf(OpId id) const {
        return paired(originalOp(id).outputs, m_graph.ops[id].outputs);
    }
    std::string nameOf(OperandName operandName) const { return inQuotes(m_graph.tensors[operandName.lowered].name); }

    std::string describe(Event event) const {
        return event == SymbolicMemory::outside ? "the caller"
                                                : "op " + inQuotes(m_graph.ops[m_history.opOf(event)].name);
    }

    void report(Failure failure) {
        if (m_status) m_status = std::move(failure);
    }

    void checkOrdered(std::span<const Event> earlier, Event event) {
        if (const auto other = m_memory.findRace(earlier, event))
            report(fail("{} may overwrite bytes that {} is still using", describe(event), describe(*other)));
    }

    // Zeros are filled in before any op names the tensor, so all those ops must come after the bytes' earlier users.
    void touch(OperandName operandName, Event event) {
        if (!m_operands.isZeroed(operandName.original)) return;
        const Operand whole = m_operands(m_operands.whole(operandName));
        if (m_memory.contentsOf(whole).empty())
            m_beforeZeros[whole.own.owner] = m_memory.write(whole, m_memory.fresh(whole.size), SymbolicMemory::outside);
        checkOrdered(m_beforeZeros[whole.own.owner], event);
    }

    void read(OperandName operandName, Event event) {
        if (!m_memory.read(m_operands(operandName), event))
            report(fail("{} finds the bytes of {} overwritten", describe(event), nameOf(operandName)));
    }

    void write(const Operand& operand, Event event) {
        checkOrdered(m_memory.write(operand, m_memory.fresh(operand.size), event), event);
    }

    // Gives the second tensor of each pair the value of the first, all at once. Bytes are copied only where places
    // differ.
    void transfer(const std::vector<std::pair<OperandName, OperandName>>& moves, Event event) {
        std::vector<std::pair<Contents, bool>> values;
        for (const auto& [from, to] : moves) {
            read(from, event);
            values.emplace_back(m_memory.contentsOf(m_operands(from)), m_operands(from).place == m_operands(to).place);
        }
        for (std::size_t index = 0; index < moves.size(); ++index) {
            const Operand target = m_operands(moves[index].second);
            const auto& [contents, stays] = values[index];
            if (stays && !contents.empty()) {
                m_memory.define(target, contents);
            } else {
                checkOrdered(m_memory.write(target, contents.empty() ? m_memory.fresh(target.size) : contents, event),
                             event);
            }
        }
    }

    void setInputs() {
        IdVector<TensorId, bool> named(m_document.tensors.size());
        IdVector<TensorId, bool> written(m_document.tensors.size());
        for (const Op& op : m_document.ops) {
            for (const TensorId input : op.inputs) {
                if (!written[m_operands.ownerOf(input)]) named[m_operands.ownerOf(input)] = true;
            }
            for (const TensorId output : op.outputs) written[m_operands.ownerOf(output)] = true;
        }
        for (const TensorId id : m_document.tensors.ids()) {
            const Tensor& tensor = m_document.tensors[id];
            const bool isInput = tensor.role == Role::Input || !written[m_operands.ownerOf(id)];
            const auto item = findItem(m_problem, id);
            const bool startsLate = tensor.details->viewOf && item && m_problem.items[*item].life.first > 0;
            if (isInput && named[m_operands.ownerOf(id)] && !tensor.details->declaredIn && !m_operands.isZeroed(id) &&
                !startsLate)
                write(m_operands({id, id}), SymbolicMemory::outside);
        }
    }

    void collectOutputs() {
        const bool keepsInputs = m_document.options.ioInForce() == IoMode::Kept;
        for (const TensorId id : m_document.tensors.ids()) {
            const auto role = m_document.tensors[id].role;
            if (role == Role::Output || (role == Role::Input && keepsInputs)) read({id, id}, SymbolicMemory::outside);
        }
        if (m_problem.fusion.groups.empty()) return;
        for (const TensorId id : preparedTensors(m_document, Usage(m_document))) {
            if (!m_document.tensors[id].details->declaredIn) read({id, id}, SymbolicMemory::outside);
        }
    }

    void runRegion(std::optional<Scope> scope, RunHistory::Position position) {
        for (const OpId id : opsIn(m_graph, scope)) {
            const Lifetime kernel = m_problem.fusion.kernelOf(id);
            if (kernel.first != stepOf(id)) continue;
            const Event event = m_history.add(id, position);
            if (m_graph.ops[id].regions.empty()) {
                runKernel(kernel, event);
            } else {
                runControl(id, event);
            }
        }
    }

    void takeWorkspace(OpId id, Event event) {
        const auto place = m_operands.placeOf(Origin::workspaceOf(id));
        if (!place) return;
        // Nothing reads a workspace later, so they all share one spare tensor.
        const Operand workspace{
            {static_cast<TensorId>(m_document.tensors.size()), 0}, m_graph.ops[id].workspace, place};
        write(workspace, event);
    }

    // Returns whether the plan puts the result exactly on the input, and the op and the reuse level allow that.
    bool mayShare(const Op& op, OperandName input, OperandName result, bool asView) const {
        const ReuseLevel level = m_document.options.reuseInForce();
        const bool allowed =
            asView ? op.view && allowsViews(level)
                   : op.inPlace == InPlace::Required || (op.inPlace == InPlace::Allowed && allowsInPlace(level));
        const Operand from = m_operands(input);
        const Operand to = m_operands(result);
        return allowed && from.place && from.place == to.place && from.size == to.size;
    }

    // A kernel may access its operands in any order. So the inputs are read, the results are written, and then all of
    // them must still be intact.
    void runKernel(Lifetime steps, Event event) {
        std::vector<OperandName> inputs;
        std::vector<OperandName> results;
        for (Step step = steps.first; step <= steps.last; ++step) {
            for (const OperandName input : inputsOf(static_cast<OpId>(step))) {
                if (std::ranges::find(results, input.original, &OperandName::original) == results.end())
                    inputs.push_back(input);
            }
            std::ranges::copy(outputsOf(static_cast<OpId>(step)), std::back_inserter(results));
        }
        for (const OperandName input : inputs) {
            touch(input, event);
            read(input, event);
            if (m_tiles.contains(input.original))
                report(fail("{} reads {}, which is a tile of another kernel", describe(event), nameOf(input)));
        }
        const Op& op = *opAt(m_graph, steps.first);
        std::vector<OperandName> preserved = inputs;
        for (const OperandName result : results) {
            m_operands.endRedirection(result.lowered);
            touch(result, event);
            const auto shares = [&](bool asView) {
                return [&, asView](OperandName input) {
                    return steps.length() == 1 && mayShare(op, input, result, asView);
                };
            };
            if (const auto base = std::ranges::find_if(inputs, shares(true));
                base != inputs.end() && !haveOneOwner(*base, result)) {
                transfer({{*base, result}}, event);
                continue;
            }
            std::erase_if(preserved, shares(false));
            write(m_operands(result), event);
        }
        for (Step step = steps.first; step <= steps.last; ++step) takeWorkspace(static_cast<OpId>(step), event);
        for (const OperandName kept : preserved) read(kept, event);
        for (const OperandName result : results) read(result, event);
        if (const FusionGroup* group = m_problem.fusion.groupOf(static_cast<OpId>(steps.first))) {
            for (const OperandName result : results) {
                if (std::ranges::binary_search(group->intermediates, result.lowered)) m_tiles.insert(result.original);
            }
        }
    }

    bool haveOneOwner(OperandName a, OperandName b) const {
        return m_operands.ownerOf(a.original) == m_operands.ownerOf(b.original);
    }

    void runControl(OpId id, Event event) {
        RunHistory::Position position{.parent = event};
        const auto nextPhase = [&] { return m_history.add(id, {event, ++position.phase}); };
        const Event entry = nextPhase();
        for (const auto& operands : {inputsOf(id), outputsOf(id)}) {
            for (const OperandName operand : operands) touch(operand, entry);
        }
        for (const OperandName input : inputsOf(id)) read(input, entry);
        takeWorkspace(id, entry);
        std::uint32_t region = 0;
        if (m_graph.ops[id].control == Control::Choice) {
            region = m_coverage.nextBranch(id);
            ++position.phase;
            runRegion(Scope{id, region}, position);
        } else {
            region = runLoop(id, entry, position);
        }
        m_coverage.note(id);
        passResultsOut(id, region, nextPhase());
        for (const Scope scope : scopesOf(m_document, m_graph.originalOf(id))) forgetLocals(scope, {});
    }

    // Returns the index of the copy of the body that ran last.
    std::uint32_t runLoop(OpId id, Event entry, RunHistory::Position& position) {
        const std::vector<Region>& copies = m_graph.ops[id].regions;
        const Region& body = originalOp(id).regions.front();
        const std::vector<OperandName> inputs = inputsOf(id);
        std::vector<std::pair<OperandName, OperandName>> moves;
        std::vector<std::pair<Operand, Contents>> firstValues;
        for (std::size_t index = 0; index < body.carries.size(); ++index) {
            const OperandName slot{body.carries[index].to, copies.back().carries[index].to};
            const auto outer = std::ranges::find(inputs, slot.original, &OperandName::original);
            moves.emplace_back(outer == inputs.end() ? slot : *outer, slot);
            if (std::ranges::find(originalOp(id).outputs, slot.original) == originalOp(id).outputs.end())
                firstValues.emplace_back(m_operands(slot), m_memory.contentsOf(m_operands(slot)));
        }
        transfer(moves, entry);
        // The first test of the condition reads only inputs, since the body has not run yet.
        for (const OperandName tested : paired(body.condition, copies.front().condition)) {
            if (std::ranges::any_of(inputs, [&](OperandName input) { return haveOneOwner(input, tested); }))
                read(tested, entry);
        }

        std::uint32_t copy = 0;
        for (std::size_t left = m_coverage.nextIterations(id); left > 0; --left) {
            ++position.phase;
            runRegion(Scope{id, copy}, position);
            endIteration(id, copy, m_history.add(id, {position.parent, ++position.phase}));
            if (left > 1) copy = (copy + 1) % static_cast<std::uint32_t>(copies.size());
        }
        // After the loop, the name of an outer carry target refers to its first value again.
        for (const auto& [target, contents] : firstValues) m_memory.define(target, contents);
        return copy;
    }

    void endIteration(OpId id, std::uint32_t copy, Event event) {
        const std::vector<Region>& copies = m_graph.ops[id].regions;
        const Region& body = originalOp(id).regions.front();
        std::vector<std::pair<OperandName, OperandName>> moves;
        for (std::size_t index = 0; index < body.carries.size(); ++index) {
            const Carry& lowered = copies[copy].carries[index];
            moves.push_back({{body.carries[index].from, lowered.from}, {body.carries[index].to, lowered.to}});
        }
        transfer(moves, event);
        for (std::size_t index = 0; index < body.condition.size(); ++index) {
            const TensorId tested = body.condition[index];
            const bool carried =
                std::ranges::find(body.carries, m_operands.ownerOf(tested), &Carry::to) != body.carries.end();
            read({tested, copies[carried ? (copy + 1) % copies.size() : copy].condition[index]}, event);
        }
        forgetLocals({m_graph.originalOf(id), 0}, body.carries);
    }

    void passResultsOut(OpId id, std::uint32_t region, Event event) {
        const Op& op = m_graph.ops[id];
        const std::vector<OperandName> outputs = outputsOf(id);
        std::vector<std::pair<OperandName, OperandName>> moves;
        const auto results = m_graph.resultsOf({id, region});
        const auto lastResults = m_graph.resultsOf({id, static_cast<std::uint32_t>(op.regions.size() - 1)});
        for (std::size_t index = 0; index < results.size(); ++index) {
            const OperandName result{outputs[index].original, results[index]};
            if (m_memory.contentsOf(m_operands(result)).empty()) continue;
            m_operands.endRedirection(op.outputs[index]);
            if (op.control == Control::Loop && lastResults[index] == op.outputs[index] &&
                result.lowered != op.outputs[index])
                m_operands.redirect(op.outputs[index], m_operands(result).place);
            moves.emplace_back(result, outputs[index]);
        }
        transfer(moves, event);
    }

    void forgetLocals(Scope scope, std::span<const Carry> except) {
        for (const OpId id : opsIn(m_document, scope)) {
            forEachNamedTensor(m_document.ops[id], [&](TensorId tensor) { forgetIfLocal(tensor, scope, except); });
        }
        forEachBoundaryTensor(regionOf(m_document, scope),
                              [&](TensorId tensor) { forgetIfLocal(tensor, scope, except); });
    }

    void forgetIfLocal(TensorId tensor, Scope scope, std::span<const Carry> except) {
        const TensorId owner = m_operands.ownerOf(tensor);
        if (m_document.tensors[owner].details->declaredIn != scope ||
            std::ranges::find(except, owner, &Carry::to) != except.end())
            return;
        m_memory.forget(owner);
        m_tiles.erase(owner);
    }

    const Problem& m_problem;
    const Document& m_document;
    const LoweredGraph& m_graph;
    PathCoverage& m_coverage;
    RunHistory m_history;
    Operands m_operands;
    SymbolicMemory m_memory;
    std::map<TensorId, std::vector<Event>> m_beforeZeros;
    std::set<TensorId> m_tiles;
    Status m_status;
};

}  // namespace

Status verifyExecution(const Problem& problem, const Plan& plan) {
    if (!problem.capabilities.hasDataFlow) return {};
    const auto order = plan.traits.holdsInAnySchedule ? std::optional<HappensBefore>(problem) : std::nullopt;
    PathCoverage coverage(problem.graph);
    do {
        if (Status ran = Run(problem, plan, order ? &*order : nullptr, coverage).run(); !ran) return ran;
    } while (!coverage.isComplete());
    return {};
}

}  // namespace stowage
