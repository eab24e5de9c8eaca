#include "core/io/executorch/translation.h"

#include "core/io/reader.h"
#include "core/model/name_table.h"
#include "core/torch/call_site.h"

#include <numeric>
#include <set>

namespace stowage::executorch {
namespace {

using InstructionKind = Instruction::Kind;

class Translator {
public:
    Translator(const Program& program, const Method& method)
        : m_method(method), m_result{.found = findBlocks(method)}, m_document(m_result.import.document) {
        m_result.shared = sharedStateOf(program, method, m_result.found);
        m_result.tensorOf.resize(method.tensors.size());
    }

    Translation translate() {
        m_document.options = {.alignment = alignmentOf(m_method), .reuse = ReuseLevel::None, .method = m_method.name};
        addPools();
        addStacks();
        addInterface();
        const CallSites sites(*m_document.trace);
        for (Step step = 0; step < std::ssize(m_method.instructions); ++step) addInstruction(step, sites);
        addOutputs();
        for (const StoredId id : m_result.shared.owners) {
            if (const auto own = m_result.tensorOf[id])
                m_document.tensors.edit(*own).pin = m_method.tensors[id].place->offset;
        }
        makeNamesUnique(m_document.tensors);
        makeNamesUnique(m_document.ops);
        return std::move(m_result);
    }

private:
    void addPools() {
        for (const StoredArena& arena : m_method.arenas) {
            std::string name = fmt::format("arena{}", m_result.poolOfArena.size() + 1);
            if (!arena.device.empty()) name += '-' + arena.device;
            m_result.poolOfArena.push_back(addPool(m_document, name));
        }
    }

    void addStacks() {
        Trace trace;
        std::map<Frame, FrameId> frames;
        std::map<CallStack, StackId> stacks;
        for (const Instruction& instruction : m_method.instructions) {
            CallStack stack;
            for (const Frame& frame : instruction.stack) {
                if (!frames.contains(frame)) frames[frame] = trace.frames.append(frame);
                stack.push_back(frames[frame]);
            }
            if (!stack.empty() && !stacks.contains(stack)) stacks[stack] = trace.stacks.append(stack);
            m_stacks.push_back(stack.empty() ? std::nullopt : std::optional(stacks[stack]));
        }
        m_document.trace = std::move(trace);
    }

    // Returns the document's tensor, after adding it under `name` if this is its first mention. `origin` has its
    // source.
    std::optional<TensorId> tensorFor(StoredId id, const std::string& name, TensorDetails origin = {}) {
        const StoredTensor& stored = m_method.tensors[id];
        if (m_result.tensorOf[id] || stored.size == 0) return m_result.tensorOf[id];
        Tensor tensor{.name = stored.name.empty() ? name : stored.name, .size = stored.size};
        origin.shape = stored.shape;
        origin.dtype = stored.dtype;
        if (const auto block = m_result.found.blockOf[id]) {
            place(tensor, origin, id, m_result.found.blocks[*block]);
        } else if (stored.place) {
            origin.leftOut = OmissionReason::Unused;
        } else if (stored.hasData) {
            tensor.role = Role::Constant;
        } else {
            origin.leftOut = OmissionReason::Outside;
        }
        tensor.details = std::move(origin);
        return m_result.tensorOf[id] = addTensor(m_document, std::move(tensor));
    }

    // The owner of a block is named before its views, so it is in the document by then.
    void place(Tensor& tensor, TensorDetails& details, StoredId id, const SharedBytes& block) const {
        const StoredTensor& owner = m_method.tensors[block.owner];
        tensor.pool = m_result.poolOfArena[owner.place->arena];
        tensor.recordedOffset = owner.place->offset;
        tensor.size = std::min(*tensor.size, owner.size);  // The bound of a dynamic view can exceed that of its base.
        if (block.owner != id) details.viewOf = m_result.tensorOf[block.owner];
        if (tensor.size < m_method.tensors[id].size) details.shape.reset();
        if (!block.outlastsUses && !m_method.instructions.empty()) return;
        tensor.first = block.life.first;
        tensor.last = block.life.last;
    }

    void addInterface() {
        for (std::size_t count = 0; const StoredId id : stateOf(m_method))
            tensorFor(id, fmt::format("state_{}", count++));
        for (std::size_t count = 0; const StoredId id : m_method.inputs) {
            if (const auto input = tensorFor(id, fmt::format("input_{}", count++)))
                m_document.tensors.edit(*input).role = Role::Input;
        }
    }

    // Names an instruction as PyTorch's graphs do: "convolution", "convolution_1" and so on.
    std::string nameFor(const Instruction& instruction) {
        const std::size_t colon = instruction.type.rfind(':');
        std::string stem = instruction.type.substr(colon == std::string::npos ? 0 : colon + 1);
        if (stem.empty()) stem = "unnamed";
        const std::size_t earlier = m_nameCounts[stem]++;
        return earlier == 0 ? stem : fmt::format("{}_{}", stem, earlier);
    }

    const SharedBytes* blockOf(StoredId id) const {
        const auto block = m_result.found.blockOf[id];
        return block ? &m_result.found.blocks[*block] : nullptr;
    }

    // What no instruction has written is a weight, the caller's, or a static view. A view has the source of its base.
    std::optional<TensorId> argumentFor(StoredId id) {
        const StoredTensor& stored = m_method.tensors[id];
        const SharedBytes* block = blockOf(id);
        if (!block) return tensorFor(id, fmt::format("{}_{}", stored.hasData ? "constant" : "value", stored.value));
        const Tensor& base = m_document.tensors[*m_result.tensorOf[block->owner]];
        const TensorDetails& origin = *base.details;
        return tensorFor(id, base.name + "_view",
                         {.source = origin.source, .module = origin.module, .stack = origin.stack});
    }

    void addInstruction(Step step, const CallSites& sites) {
        const Instruction& instruction = m_method.instructions[step];
        constexpr std::string_view usualNamespace = "aten::";
        std::string_view type = instruction.type;
        if (type.starts_with(usualNamespace)) type.remove_prefix(usualNamespace.size());
        // An instruction whose result is no tensor computes a number or jumps, and others may depend on that.
        Op op{.name = nameFor(instruction), .type = std::string(type), .barrier = instruction.results.empty()};
        const CallSite site = m_stacks[step] ? sites.of(*m_stacks[step]) : CallSite();
        const auto addOutput = [&](StoredId id, const std::string& name) {
            const auto output =
                tensorFor(id, name, {.source = site.source, .module = site.module, .stack = m_stacks[step]});
            if (output) op.outputs.push_back(*output);
        };
        std::size_t resultCount = 0;
        const auto addResult = [&](StoredId id) {
            addOutput(id, resultCount == 0 ? op.name : fmt::format("{}:{}", op.name, resultCount));
            ++resultCount;
        };
        for (const StoredId id : instruction.arguments) {
            if (const SharedBytes* block = blockOf(id); !block || block->writtenAt != step) {
                if (const auto input = argumentFor(id)) op.inputs.push_back(*input);
            } else if (instruction.kind == InstructionKind::Delegate) {
                addResult(id);
            } else {
                addOutput(id, op.name + "_scratch");
            }
        }
        for (const StoredId id : instruction.results) addResult(id);
        addOp(m_document, std::move(op));
    }

    void addOutputs() {
        for (std::size_t count = 0; const StoredId id : m_method.outputs) {
            const auto output = tensorFor(id, fmt::format("output_{}", count++));
            if (!output) continue;
            Tensor& tensor = m_document.tensors.edit(*output);
            if (tensor.role == Role::Input) tensor.last = untilTheEnd;  // A tensor has only one role.
            if (!tensor.role && !(blockOf(id) && blockOf(id)->isState)) tensor.role = Role::Output;
        }
    }

    const Method& m_method;
    Translation m_result;
    Document& m_document;
    std::vector<std::optional<StackId>> m_stacks;  // For each instruction.
    std::map<std::string, std::size_t> m_nameCounts;
};

// Says what the runtime needs besides the arenas.
void stateExclusions(const Method& method, Translation& translation) {
    Document& document = translation.import.document;
    std::vector<std::string> excluded;
    std::set<std::string> backends;
    for (const Instruction& instruction : method.instructions) {
        if (instruction.kind == InstructionKind::Delegate) backends.insert(printable(instruction.type));
    }
    if (!backends.empty()) {
        const std::string names = listed(std::vector(backends.begin(), backends.end()));
        excluded.push_back("the tensors inside " + names);
        if (!method.has(InstructionKind::Kernel))
            translation.import.warnings.push_back(
                fmt::format("all of method {} runs inside {}, whose memory the file does not state, so {}",
                            inQuotes(method.name), names,
                            translation.found.blocks.empty() ? "there is nothing to plan"
                                                             : "only the tensors that go in and out are planned"));
    }
    if (std::ranges::any_of(method.tensors, &StoredTensor::isUnbounded)) excluded.emplace_back("unbounded tensors");
    excluded.emplace_back("kernels' temporary memory");
    excluded.emplace_back("the method's tables");

    const std::vector<Bytes> paddings = paddingsOf(method, translation.found);
    for (std::size_t arena = 0; arena < paddings.size(); ++arena) {
        if (paddings[arena] > 0)
            document.options.reserve[document.pools[translation.poolOfArena[arena]]] = paddings[arena];
    }
    if (const Bytes padding = std::reduce(paddings.begin(), paddings.end()); padding > 0)
        excluded.push_back(fmt::format("{} of padding, which is set as the reserve", formatBytes(padding)));
    document.excludes = listed(excluded);
}

void warnOfOddities(const Method& method, Translation& translation) {
    ImportedDocument& import = translation.import;
    if (const Bytes alignment = import.document.options.alignmentInForce(); alignment != usualAlignment)
        import.warnings.push_back(fmt::format(
            "the offsets show an alignment of {}, so that is used and not the usual {}", alignment, usualAlignment));
    for (const SharedBytes& block : translation.found.blocks) {
        const StoredTensor& tensor = method.tensors[block.owner];
        const Bytes arenaSize = method.arenas[tensor.place->arena].size;
        if (tensor.place->offset + tensor.size > arenaSize)
            import.contradictions.push_back(fmt::format("value {} ends beyond arena {}, whose size is given as {}",
                                                        tensor.value, tensor.place->arena + 1,
                                                        formatExactBytes(arenaSize)));
    }
}

}  // namespace

Translation translate(const Program& program, const Method& method) {
    Translation translation = Translator(program, method).translate();
    stateExclusions(method, translation);
    warnOfOddities(method, translation);
    Document& document = translation.import.document;
    if (method.has(InstructionKind::Move)) {
        document.replanningCaveat = "a move makes one tensor refer to another's bytes, and here it counts as a copy";
    } else if (method.has(InstructionKind::Jump)) {
        document.replanningCaveat = "the file does not say which values last from one iteration to the next";
    }
    return translation;
}

}  // namespace stowage::executorch
