#include "core/io/executorch/program.h"

#include "core/io/reader.h"
#include "core/model/shape.h"

#include <executorch_generated.h>

#include <ranges>

namespace stowage::executorch {
namespace {

template <class T>
using Tables = flatbuffers::Vector<flatbuffers::Offset<T>>;
using Indices = flatbuffers::Vector<std::int32_t>;

// The position in this list is ExecuTorch's code for the type. Its two packed types take a byte for each element.
constexpr auto typeNames = std::to_array<std::string_view>({"uint8",
                                                            "int8",
                                                            "int16",
                                                            "int32",
                                                            "int64",
                                                            "float16",
                                                            "float32",
                                                            "float64",
                                                            "",
                                                            "",
                                                            "",
                                                            "bool",
                                                            "int8",
                                                            "uint8",
                                                            "int32",
                                                            "bfloat16",
                                                            "uint8",
                                                            "uint8",
                                                            "",
                                                            "",
                                                            "",
                                                            "",
                                                            "uint16",
                                                            "float8_e5m2",
                                                            "float8_e4m3fn",
                                                            "float8_e5m2fnuz",
                                                            "float8_e4m3fnuz",
                                                            "uint16",
                                                            "uint32",
                                                            "uint64"});

template <class T>
std::size_t lengthOf(const flatbuffers::Vector<T>* list) {
    return list ? list->size() : 0;
}

template <class T>
const T& tableAt(const Tables<T>* list, std::int64_t index, std::string_view what) {
    if (index < 0 || std::cmp_greater_equal(index, lengthOf(list)))
        reject("there is no {} {}; the method has {}", what, index, lengthOf(list));
    return *list->Get(static_cast<flatbuffers::uoffset_t>(index));
}

// Tables may share their lists, so a small file can stand for a huge program. This bounds what is read from it.
class EntryLimit {
public:
    explicit EntryLimit(const ReadContext& context) : m_progress(context, most) {}

    void count(std::size_t entries) {
        m_count += entries + 1;
        if (m_count > most) reject("the limit is {} values, arguments and letters", groupDigits(most));
        m_progress.tick(0);
    }

    std::string textOf(const flatbuffers::String* text) {
        count(text ? text->size() : 0);
        return text ? toValidUtf8(text->string_view()) : std::string();
    }

private:
    static constexpr std::size_t most = 200'000'000;

    ReadProgress m_progress;
    std::size_t m_count = 0;
};

class MethodReader {
public:
    MethodReader(std::string_view bytes, const schema::Method& stored, EntryLimit& limit)
        : m_bytes(bytes), m_stored(stored), m_limit(limit) {}

    Method read() {
        m_method.name = m_limit.textOf(m_stored.name());
        atPlace([&] { return "method " + inQuotes(m_method.name); },
                [&] {
                    readArenas();
                    readTensors();
                    readInterface();
                    readInstructions();
                });
        return std::move(m_method);
    }

private:
    std::size_t positionOf(const void* address) const { return static_cast<const char*>(address) - m_bytes.data(); }

    void readArenas() {
        const auto* sizes = m_stored.arena_sizes();
        m_limit.count(lengthOf(sizes) + lengthOf(m_stored.arena_devices()));
        if (lengthOf(sizes) < 2) return;
        m_method.arenaSizesPosition = positionOf(sizes->Data()) + sizeof(std::int64_t);
        Bytes total = 0;
        for (std::size_t arena = 0; arena + 1 < sizes->size(); ++arena) {
            // The verifier does not check that a list of 64-bit numbers is aligned.
            Bytes size = 0;
            std::memcpy(&size, m_bytes.data() + m_method.arenaSizesPosition + arena * sizeof size, sizeof size);
            size = flatbuffers::EndianScalar(size);
            if (size < 0 || size >= maxBytes - total) reject("arena {} has the impossible size {}", arena + 1, size);
            total += size;
            m_method.arenas.push_back({.size = size});
        }
        if (!m_stored.arena_devices()) return;
        for (const schema::ArenaDevice* device : *m_stored.arena_devices()) {
            if (device->is_cuda())
                m_method.arenas[arenaOf(device->arena())].device = fmt::format("cuda:{}", int{device->device()});
        }
    }

    std::size_t arenaOf(std::int64_t id) const {
        if (id < 1 || std::cmp_greater(id, m_method.arenas.size()))
            reject("there is no arena {}; the method has {}", id, m_method.arenas.size());
        return static_cast<std::size_t>(id - 1);
    }

    StoredTensor readTensor(const schema::Tensor& stored, std::size_t value) {
        StoredTensor tensor{.value = value,
                            .hasData = stored.data_index() > 0,
                            .isUnbounded = stored.dynamism() == schema::Dynamism::Unbounded};
        const auto type = static_cast<std::uint8_t>(stored.type());
        if (type >= typeNames.size() || typeNames[type].empty()) reject("its type, {}, is unknown", type);
        tensor.dtype = typeNames[type];
        m_limit.count(lengthOf(stored.sizes()));
        if (stored.sizes()) tensor.shape.assign(stored.sizes()->begin(), stored.sizes()->end());
        tensor.size = packedSize(tensor.shape, *bitsOf(tensor.dtype));
        if (tensor.size == maxBytes) reject("its shape has a negative dimension, or takes more than 2^62 bytes");
        if (const schema::TensorExtras* extras = stored.extras()) {
            tensor.name = m_limit.textOf(extras->name());
            tensor.hasData = tensor.hasData || extras->is_in_other_file();
        }
        if (const schema::Allocation* allocation = stored.allocation()) {
            const std::uint64_t offset = std::uint64_t{allocation->offset_high()} << 32U | allocation->offset_low();
            if (std::cmp_greater_equal(offset, maxBytes - tensor.size)) reject("it ends beyond 2^62 bytes");
            tensor.place = {arenaOf(allocation->arena()), static_cast<Bytes>(offset)};
            const auto& table = reinterpret_cast<const flatbuffers::Table&>(stored);
            tensor.placeReference = positionOf(table.GetAddressOf(schema::Tensor::VT_ALLOCATION));
        }
        return tensor;
    }

    void readTensors() {
        m_limit.count(lengthOf(m_stored.values()));
        m_tensorOfValue.resize(lengthOf(m_stored.values()));
        for (flatbuffers::uoffset_t value = 0; value < m_tensorOfValue.size(); ++value) {
            const schema::Tensor* stored = m_stored.values()->Get(value)->content_as_Tensor();
            if (!stored) continue;
            if (m_method.tensors.size() >= maxTensors) reject("the limit is {}", counted(maxTensors, "tensor"));
            m_tensorOfValue[value] = m_method.tensors.append(
                atPlace([&] { return fmt::format("value {}", value); }, [&] { return readTensor(*stored, value); }));
        }
    }

    // Appends the tensor that a value is, or the tensors that it lists.
    void addTensorsOf(std::int32_t index, std::vector<StoredId>& tensors) {
        const schema::Value& value = tableAt(m_stored.values(), index, "value");
        if (const auto tensor = m_tensorOfValue[index]) tensors.push_back(*tensor);
        const Indices* items = nullptr;
        if (const auto* list = value.content_as_TensorList()) items = list->items();
        if (const auto* list = value.content_as_OptionalTensorList()) items = list->items();
        m_limit.count(lengthOf(items));
        if (!items) return;
        for (const std::int32_t item : *items) {
            if (item == -1) continue;  // An optional tensor is absent.
            tableAt(m_stored.values(), item, "value");
            if (const auto tensor = m_tensorOfValue[item]) tensors.push_back(*tensor);
        }
    }

    std::vector<StoredId> tensorsOf(const Indices* values) {
        std::vector<StoredId> tensors;
        for (flatbuffers::uoffset_t i = 0; i < lengthOf(values); ++i) addTensorsOf(values->Get(i), tensors);
        return tensors;
    }

    void readInterface() {
        m_method.inputs = atPlace([] { return "inputs"; }, [&] { return tensorsOf(m_stored.inputs()); });
        m_method.outputs = atPlace([] { return "outputs"; }, [&] { return tensorsOf(m_stored.outputs()); });
        if (const Indices* inputs = m_stored.inputs(); lengthOf(inputs) > 0)
            m_method.firstInputValue = std::ranges::min(std::span(inputs->data(), inputs->size()));
    }

    // The last argument of a call is its result. A kernel names its results among the other arguments too, but it reads
    // them only if it runs in place.
    Instruction readCall(Instruction::Kind kind, const flatbuffers::String* name, const Indices* arguments) {
        Instruction call{.kind = kind, .type = m_limit.textOf(name), .arguments = tensorsOf(arguments)};
        if (lengthOf(arguments) > 0) addTensorsOf(arguments->Get(arguments->size() - 1), call.results);
        if (call.runsInPlace()) return call;
        std::vector<StoredId> sortedResults = call.results;
        std::ranges::sort(sortedResults);
        std::erase_if(call.arguments, [&](StoredId id) { return std::ranges::binary_search(sortedResults, id); });
        return call;
    }

    Instruction readInstruction(const schema::Instruction& stored, std::size_t instructionCount) {
        using Kind = Instruction::Kind;
        if (const auto* call = stored.action_as_KernelCall())
            return readCall(Kind::Kernel, tableAt(m_stored.kernels(), call->kernel(), "operator").name(),
                            call->arguments());
        if (const auto* call = stored.action_as_DelegateCall())
            return readCall(Kind::Delegate, tableAt(m_stored.delegates(), call->delegate(), "delegate").backend(),
                            call->arguments());
        Instruction instruction;
        if (const auto* move = stored.action_as_Move()) {
            instruction = {.kind = Kind::Move, .type = "move"};
            addTensorsOf(move->source(), instruction.arguments);
            addTensorsOf(move->target(), instruction.results);
        } else if (const auto* jump = stored.action_as_JumpIfFalse()) {
            instruction = {.kind = Kind::Jump, .type = "jump_if_false", .destination = jump->destination()};
            if (jump->destination() < 0 || std::cmp_greater(jump->destination(), instructionCount))
                reject("it jumps to instruction {}, and the method has {}", jump->destination(), instructionCount);
            addTensorsOf(jump->condition(), instruction.arguments);
        } else if (const auto* release = stored.action_as_Free()) {
            instruction = {.kind = Kind::Free, .type = "free"};
            addTensorsOf(release->value(), instruction.arguments);
        } else {
            reject("its kind, {}, is unknown", static_cast<int>(stored.action_type()));
        }
        return instruction;
    }

    std::vector<Frame> readStack(const schema::Stack& stored) {
        std::vector<Frame> stack;
        for (std::size_t left = lengthOf(stored.frames()); left > 0; --left) {
            const schema::Frame& frame = *stored.frames()->Get(static_cast<flatbuffers::uoffset_t>(left - 1));
            stack.push_back({m_limit.textOf(frame.function()), m_limit.textOf(frame.file()), frame.line()});
        }
        return stack;
    }

    void readInstructions() {
        const std::size_t chains = lengthOf(m_stored.chains());
        if (chains > 1) reject("it has {} chains of instructions, and ExecuTorch's exporter writes only one", chains);
        if (chains == 0) return;
        const schema::Chain& chain = *m_stored.chains()->Get(0);
        const std::size_t count = lengthOf(chain.instructions());
        if (count > maxOps) reject("the limit is {}", counted(maxOps, "instruction"));
        for (flatbuffers::uoffset_t step = 0; step < count; ++step) {
            Instruction& instruction = m_method.instructions.emplace_back(
                atPlace([&] { return fmt::format("instruction {}", step); },
                        [&] { return readInstruction(*chain.instructions()->Get(step), count); }));
            if (lengthOf(chain.stacks()) == count) instruction.stack = readStack(*chain.stacks()->Get(step));
        }
    }

    std::string_view m_bytes;
    const schema::Method& m_stored;
    EntryLimit& m_limit;
    Method m_method;
    std::vector<std::optional<StoredId>> m_tensorOfValue;
};

[[noreturn]] void rejectDamagedProgram() {
    reject("the ExecuTorch program is damaged or cut off: its tables point outside the file");
}

std::optional<ExtendedHeader> readHeader(std::string_view bytes) {
    constexpr std::size_t headerEnd = 32;
    if (!bytes.substr(8).starts_with("eh00")) return std::nullopt;
    if (bytes.size() < headerEnd) rejectDamagedProgram();
    const auto numberAt = [&](std::size_t position) {
        return flatbuffers::ReadScalar<std::uint64_t>(bytes.data() + position);
    };
    const ExtendedHeader header{numberAt(ExtendedHeader::programSizePosition),
                                numberAt(ExtendedHeader::segmentsStartPosition)};
    if (header.programSize < headerEnd || header.programSize > bytes.size()) rejectDamagedProgram();
    if (header.segmentsStart != 0 && header.segmentsStart < header.programSize) rejectDamagedProgram();
    return header;
}

void noteSegments(const schema::Program& stored, std::uint64_t fileSize, Program& program) {
    if (!stored.segments()) return;
    const std::uint64_t start = program.header ? program.header->segmentsStart : 0;
    const std::uint64_t room = fileSize - std::min(start, fileSize);
    for (const schema::Segment* segment : *stored.segments()) {
        program.segmentOffsetBits |= segment->offset();
        if (segment->size() > room - std::min(segment->offset(), room)) program.lacksSegments = true;
    }
}

}  // namespace

bool Method::has(Instruction::Kind kind) const {
    return std::ranges::find(instructions, kind, &Instruction::kind) != instructions.end();
}

Program readProgram(std::string_view bytes, const ReadContext& context) {
    constexpr flatbuffers::uoffset_t mostLevels = 64;
    Program program{.header = readHeader(bytes)};
    const std::size_t size = program.header ? program.header->programSize : bytes.size();
    if (size >= FLATBUFFERS_MAX_BUFFER_SIZE) reject("the program's FlatBuffer is beyond that format's limit of 2 GiB");
    flatbuffers::Verifier verifier(reinterpret_cast<const std::uint8_t*>(bytes.data()), size, mostLevels,
                                   static_cast<flatbuffers::uoffset_t>(size));
    if (!schema::VerifyProgramBuffer(verifier)) rejectDamagedProgram();
    const schema::Program& stored = *schema::GetProgram(bytes.data());
    if (lengthOf(stored.methods()) == 0) reject("the ExecuTorch program has no method");
    EntryLimit limit(context);
    for (const schema::Method* method : *stored.methods())
        program.methods.push_back(MethodReader(bytes, *method, limit).read());
    noteSegments(stored, bytes.size(), program);
    return program;
}

}  // namespace stowage::executorch
