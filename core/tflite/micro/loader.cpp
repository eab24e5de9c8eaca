#include "core/tflite/micro/loader.h"

#include "core/tflite/micro/kernel.h"

#include <fmt/ranges.h>

namespace stowage::micro {
namespace {

using FailingCall = RuntimeFailure::Call;
using tflite::Graph;
using tflite::Node;
using tflite::StoredTensor;

constexpr PerAbi allocatorObjectsSize{116, 216};  // The arena's allocator, the planner and the MicroAllocator.
constexpr PerAbi optionsAllocatorSize{8, 16};
constexpr PerAbi subgraphEntrySize{8, 16};
constexpr PerAbi nodeSize{32, 64};
constexpr PerAbi variableTableSize{12, 16};
constexpr PerAbi variableEntrySize{20, 40};

// Returns why no build of the runtime has a kernel for the operator. It is empty for one that users may add themselves.
std::string describeMissingKernel(const Node& node) {
    if (!node.isCustom) return fmt::format("TFLite Micro has no kernel for {}", node.type);
    if (node.type == "ethos-u") return "Vela's ethos-u operator needs an Ethos-U, which this target does not have";
    if (node.type.starts_with("Flex")) return "TFLite Micro cannot run TensorFlow's own (Flex) operators";
    return {};
}

class ModelLoad {
public:
    ModelLoad(const Target& target, LoadingArena& arena, RuntimeNeeds& needs, ModelToLoad model)
        : m_target(target),
          m_arena(arena),
          m_needs(needs),
          m_program(model.program),
          m_state{.program = model.program, .shapes = std::move(model.shapes)},
          m_namePrefix(std::move(model.namePrefix)) {
        for (const std::size_t position : model.order) addOperator(0, position);
        for (std::size_t graph = 1; graph < m_program.graphs.size(); ++graph) {
            for (std::size_t position = 0; position < m_program.graphs[graph].nodes.size(); ++position)
                addOperator(graph, position);
        }
    }

    std::set<TensorId> run() {
        createResourceVariables();
        createTables();
        for (Operator& op : m_operators) parse(op);
        for (Operator& op : m_operators) runKernel(op, &ModelLoad::initialise);
        for (Operator& op : m_operators) {
            runKernel(op, &ModelLoad::prepare);
            m_requests += std::ssize(op.needs.scratch);
            m_arena.startOperator(m_requests);
        }
        checkTensors();
        plan();
        createInputsAndOutputs();
        for (Operator& op : m_operators) m_needs.operators.push_back(std::move(op.needs));
        if (!m_state.estimateBecause.empty()) m_needs.estimateBecause = m_state.estimateBecause;
        return std::move(m_state.reshaped);
    }

private:
    struct Operator {
        std::size_t graph = 0;
        const Node& node;
        const Kernel* kernel = nullptr;  // Null if there is none, or once it has refused the operator.
        OperatorNeeds needs;
    };

    void addOperator(std::size_t graph, std::size_t position) {
        const Node& node = m_program.graphs[graph].nodes[position];
        m_operators.push_back({graph, node, findKernel(m_target, node), {.name = m_namePrefix + node.name}});
    }

    void keepForInterpreter(Bytes size, Bytes alignment) {
        m_needs.interpreter[TailUse::Bookkeeping] += m_arena.keep(size, alignment);
    }

    void keepArray(PerAbi elementSize, std::size_t count) {
        keepForInterpreter(elementSize.on(m_target) * static_cast<Bytes>(count), pointerSize.on(m_target));
    }

    void addFailure(FailingCall call, const Operator& op, std::string cause) {
        m_needs.failures.push_back({call, op.needs.name, std::move(cause)});
    }

    // The program creates these before the interpreter, with one entry for each name.
    void createResourceVariables() {
        std::set<std::string> names;
        for (const Operator& op : m_operators) {
            if (op.node.type == "VAR_HANDLE")
                names.insert(tflite::optionsOf<tflite::VarHandleOptionsT>(op.node).shared_name);
        }
        if (names.empty()) return;
        keepForInterpreter(variableTableSize.on(m_target), microAlignment);
        keepForInterpreter(variableEntrySize.on(m_target) * std::ssize(names), microAlignment);
    }

    void createTables() {
        keepArray(optionsAllocatorSize, 1);
        m_arena.startOperator(0);
        keepArray(subgraphEntrySize, m_program.graphs.size());
        for (const Graph& graph : m_program.graphs) keepArray(evalTensorSize, graph.tensorCount);
        // The nodes are whole pointers, so taking them one by one adds no padding.
        for (Operator& op : m_operators)
            op.needs.tail[TailUse::Bookkeeping] += m_arena.keep(nodeSize.on(m_target), pointerSize.on(m_target));
    }

    void parse(Operator& op) {
        if (op.kernel) {
            const auto& [size, alignment] = op.kernel->options;
            op.needs.tail[TailUse::Bookkeeping] += m_arena.keep(size.on(m_target), alignment.on(m_target));
            if (!op.node.isCustom && op.node.customOptions)
                addFailure(FailingCall::AllocateTensors, op, "a builtin operator may not have custom options");
        } else if (std::string cause = describeMissingKernel(op.node); !cause.empty()) {
            addFailure(FailingCall::AllocateTensors, op, std::move(cause));
        } else if (std::ranges::count(m_needs.withoutRule, op.node.type) == 0) {
            m_needs.withoutRule.push_back(op.node.type);
        }
    }

    void runKernel(Operator& op, void (ModelLoad::*stage)(const Operator&, KernelCall&) const) {
        if (!op.kernel) return;
        KernelCall call(m_target, m_arena, m_state, op.node, op.needs);
        try {
            (this->*stage)(op, call);
            if (!call.invokeFailure().empty()) addFailure(FailingCall::Invoke, op, call.invokeFailure());
        } catch (const KernelRefusal& refusal) {
            addFailure(FailingCall::AllocateTensors, op, refusal.what());
            op.kernel = nullptr;
        }
    }

    void initialise(const Operator& op, KernelCall& call) const {
        if (const Bytes size = op.kernel->data.on(m_target); size > 0) call.keep(TailUse::Bookkeeping, size);
        if (op.kernel->init) op.kernel->init(call);
    }

    void prepare(const Operator& op, KernelCall& call) const {
        op.kernel->prepare(call);
        for (const TensorId output : tflite::presentIn(op.node.outputs)) {
            const TensorShape& shape =
                m_state.reshaped.contains(output) ? m_state.shapes[output] : m_program.tensors[output].shape;
            // Old converters write [0] for a scalar.
            if (countOf(shape) <= 0 && shape != TensorShape{0})
                call.refuse("its result has the shape [{}], and every length must be above 0", fmt::join(shape, ", "));
        }
        for (const TensorId intermediate : tflite::presentIn(op.node.intermediates)) {
            if (countOf(m_state.shapes[intermediate]) != 0)
                call.refuse("it has an intermediate tensor that takes room");
        }
        if (op.graph > 0 && !m_program.graphs[op.graph].isCalled && !op.needs.scratch.empty())
            call.refuse("it needs scratch, which is never placed in a subgraph that no operator calls");
    }

    Bytes bytesOf(TensorId id) const {
        const Bytes elementSize = tflite::elementType(m_program.tensors[id].type).bitsInArena / 8;
        return std::max<std::int64_t>(countOf(m_state.shapes[id]), 0) * elementSize;
    }

    void checkTensors() {
        const auto addOnce = [&](FailingCall call, const std::string& cause) {
            const RuntimeFailure failure{.call = call, .cause = cause};
            if (std::ranges::count(m_needs.failures, failure) == 0) m_needs.failures.push_back(failure);
        };
        for (const TensorId id : m_program.tensors.ids()) {
            const StoredTensor& tensor = m_program.tensors[id];
            const tflite::ElementType type = tflite::elementType(tensor.type);
            if (type.bitsInArena == 0 || tensor.type > tflite::bfloat16Type)
                addOnce(FailingCall::AllocateTensors, fmt::format("TFLite Micro has no tensors of type {}", type.name));
            if (bytesOf(id) > mostBytesOfBuffer) addOnce(FailingCall::AllocateTensors, "a tensor takes 2 GiB or more");
            if (tensor.isOutsideFlatBuffer)
                addOnce(FailingCall::Invoke,
                        "weights are stored outside the FlatBuffer, where TFLite Micro never looks");
        }
    }

    void createVariables() {
        std::map<TensorId, Operator*> firstUsers;
        for (Operator& op : m_operators) {
            for (const TensorId input : tflite::presentIn(op.node.inputs)) {
                if (m_program.tensors[input].isVariable) firstUsers.emplace(input, &op);
            }
        }
        for (const TensorId id : m_program.tensors.ids()) {
            if (!m_program.tensors[id].isVariable) continue;
            TailBytes& owner = firstUsers.contains(id) ? firstUsers[id]->needs.tail : m_needs.interpreter;
            owner[TailUse::Variables] += m_arena.keep(std::min(bytesOf(id), mostBytesOfBuffer));
        }
    }

    void plan() {
        if (m_requests > 0) keepArray(pointerSize, m_requests);
        m_arena.listForPlanner(std::ssize(m_program.graphs), std::ssize(m_program.tensors) + m_requests);
        createVariables();
        std::int64_t buffers = m_requests;
        for (const TensorId id : m_program.tensors.ids()) {
            const StoredTensor& tensor = m_program.tensors[id];
            const bool hasStorage = tensor.dataSize || tensor.isVariable || m_state.variableHandles.contains(id);
            if (!hasStorage && bytesOf(id) > 0) ++buffers;
        }
        m_arena.plan(buffers);
    }

    // These are the tensors that MicroInterpreter::input() and output() return.
    void createInputsAndOutputs() {
        for (const auto* tensors : {&m_program.graphs.front().inputs, &m_program.graphs.front().outputs}) {
            keepForInterpreter(pointerSize.on(m_target) * std::ssize(*tensors), microAlignment);
            for (const TensorId id : *tensors)
                m_needs.interpreter[TailUse::Bookkeeping] += m_arena.keepTensor(m_program.tensors[id].quantization);
        }
    }

    const Target& m_target;
    LoadingArena& m_arena;
    RuntimeNeeds& m_needs;
    const tflite::Program& m_program;
    ModelState m_state;
    std::string m_namePrefix;
    std::vector<Operator> m_operators;
    std::int64_t m_requests = 0;
};

}  // namespace

Loader::Loader(const Target& target)
    : m_target(target),
      m_arena(target),
      m_needs{.target = std::string(target.id), .version = std::string(target.library->version)} {
    m_needs.interpreter[TailUse::Bookkeeping] = m_arena.keep(allocatorObjectsSize.on(target), pointerSize.on(target));
}

std::set<TensorId> Loader::load(ModelToLoad model) {
    return ModelLoad(m_target, m_arena, m_needs, std::move(model)).run();
}

RuntimeNeeds Loader::finish() {
    m_needs.loading = m_arena.peak();
    std::ranges::stable_sort(m_needs.failures, {}, &RuntimeFailure::call);
    return std::move(m_needs);
}

}  // namespace stowage::micro
