#include "core/io/tflite/tflite_program.h"

#include "core/io/tflite/custom_options.h"
#include "core/tflite/codes.h"

#include <cstring>

namespace stowage::tflite {
namespace {

template <class T>
Elements decodeElements(const ModelFile::Storage& storage, std::int64_t most) {
    const std::int64_t count = storage.size / std::int64_t{sizeof(T)};
    if (!storage.data || count > most) return {};
    Elements elements;
    elements.reserve(count);
    for (std::int64_t index = 0; index < count; ++index) {
        T element{};
        std::memcpy(&element, storage.data + index * sizeof(T), sizeof(T));
        elements.push_back(static_cast<double>(flatbuffers::EndianScalar(element)));
    }
    return elements;
}

// Only a constant that could take part in computing a shape is read.
Elements elementsIn(const ModelFile::Storage& storage, int type) {
    constexpr std::int64_t mostScales = 4;
    switch (type) {
    case int32Type: return decodeElements<std::int32_t>(storage, maxTrackedElements);
    case int64Type: return decodeElements<std::int64_t>(storage, maxTrackedElements);
    case boolType: return decodeElements<std::uint8_t>(storage, maxTrackedElements);
    case float32Type: return decodeElements<float>(storage, mostScales);
    default: return {};
    }
}

TensorShape lengthsIn(const flatbuffers::Vector<std::int32_t>* lengths) {
    return lengths ? TensorShape(lengths->begin(), lengths->end()) : TensorShape();
}

// TFLite Micro takes a tensor as quantized only if it has both scales and zero points.
Quantization quantizationOf(const Tensor& source) {
    const QuantizationParameters* stored = source.quantization();
    const auto* points = stored ? stored->zero_point() : nullptr;
    if (!points || countOf(points) == 0 || countOf(stored->scale()) == 0) return {};
    std::vector<std::int64_t> zeroPoints(points->size());  // Some converters misalign them.
    std::memcpy(zeroPoints.data(), points->Data(), zeroPoints.size() * sizeof(std::int64_t));
    return {.channels = stored->scale()->size(),
            .scale = stored->scale()->Get(0),
            .zeroPoint = flatbuffers::EndianScalar(zeroPoints.front()),
            .hasNonZeroPoint = std::ranges::any_of(zeroPoints, [](std::int64_t point) { return point != 0; })};
}

StoredTensor readTensor(const ModelFile& model, const Tensor& source) {
    StoredTensor tensor{.shape = lengthsIn(source.shape()),
                        .signature = lengthsIn(source.shape_signature()),
                        .hasRank = source.has_rank(),
                        .type = source.type(),
                        .isVariable = source.is_variable(),
                        .quantization = quantizationOf(source)};
    const auto storage = model.storageOf(source);
    if (!storage || tensor.isVariable) return tensor;
    tensor.dataSize = storage->size;
    tensor.isOutsideFlatBuffer = storage->outsideFlatBuffer;
    if (storage->size > 0) tensor.firstByte = static_cast<std::uint8_t>(*storage->data);
    tensor.elements = elementsIn(*storage, tensor.type);
    return tensor;
}

Node readNode(const ModelFile& model, std::size_t subgraph, std::size_t position, const Operator& op) {
    Node node{.type = model.typeOf(op),
              .isCustom = model.codeOf(op) == customOp,
              .inputs = model.operandsAt(subgraph, op.inputs()),
              .outputs = model.operandsAt(subgraph, op.outputs()),
              .intermediates = model.operandsAt(subgraph, op.intermediates()),
              .subgraphs = model.subgraphsCalledBy(op)};
    node.name = opNameAt(node.type, subgraph, position);
    if (op.options()) {
        node.options.type = op.options_type();
        node.options.value = BuiltinOptionsUnion::UnPack(op.options(), op.options_type(), nullptr);
    }
    if (const auto* custom = op.custom_options())
        node.customOptions = readCustomOptions({custom->data(), custom->size()});
    return node;
}

Graph readGraph(const ModelFile& model, std::size_t index) {
    const SubGraph& source = model.subgraph(index);
    Graph graph{.tensorCount = countOf(source.tensors())};
    atPlace([&] { return fmt::format("subgraph {}", index); },
            [&] {
                graph.inputs = presentIn(model.operandsAt(index, source.inputs()));
                graph.outputs = presentIn(model.operandsAt(index, source.outputs()));
            });
    graph.nodes.reserve(countOf(source.operators()));
    for (flatbuffers::uoffset_t position = 0; position < countOf(source.operators()); ++position) {
        atPlace([&] { return fmt::format("subgraph {}, operator {}", index, position); },
                [&] { graph.nodes.push_back(readNode(model, index, position, *source.operators()->Get(position))); });
    }
    return graph;
}

// Measures each subgraph once, so that a small file whose calls multiply is refused before they are written out.
class CallMeasure {
public:
    struct Totals {
        std::size_t ops = 0;
        int depth = 0;
    };

    explicit CallMeasure(const Program& program) : m_program(program), m_totals(program.graphs.size()) {}

    Totals of(std::size_t index) {
        if (std::ranges::count(m_path, index) > 0) reject("subgraph {} runs itself, so it has no fixed plan", index);
        const int depthBelow = m_totals[index] ? m_totals[index]->depth : 0;
        if (std::ssize(m_path) + depthBelow > maxNesting)
            reject("subgraphs are nested beyond the limit of {} levels", maxNesting);
        if (!m_totals[index]) m_totals[index] = measure(index);
        return *m_totals[index];
    }

private:
    Totals measure(std::size_t index) {
        m_path.push_back(index);
        Totals totals{.ops = m_program.graphs[index].nodes.size()};
        for (const Node& node : m_program.graphs[index].nodes) {
            for (const std::size_t subgraph : node.subgraphs) {
                const Totals called = of(subgraph);
                totals.ops = std::min(totals.ops + 1 + called.ops, maxOps + 1);  // Entering it is an op too.
                totals.depth = std::max(totals.depth, called.depth + 1);
            }
        }
        m_path.pop_back();
        return totals;
    }

    const Program& m_program;
    std::vector<std::optional<Totals>> m_totals;
    std::vector<std::size_t> m_path;
};

void checkCalls(const Program& program) {
    CallMeasure measure(program);
    std::size_t ops = 0;
    for (std::size_t index = 0; index < program.graphs.size(); ++index) {
        if (!program.graphs[index].isCalled) ops += measure.of(index).ops;
    }
    if (ops > maxOps)
        reject("with each subgraph written out at its calls, it is beyond the limit of {}", counted(maxOps, "op"));
}

void markCalledGraphs(Program& program) {
    for (const Graph& graph : program.graphs) {
        for (const Node& node : graph.nodes) {
            for (const std::size_t called : node.subgraphs) program.graphs[called].isCalled = called > 0;
        }
    }
}

}  // namespace

Program readProgram(const ModelFile& model, const ReadContext& context) {
    Program program;
    program.tensors.reserve(model.tensorCount());
    ReadProgress progress(context, model.subgraphCount());
    for (std::size_t subgraph = 0; subgraph < model.subgraphCount(); ++subgraph) {
        const auto* tensors = model.subgraph(subgraph).tensors();
        for (flatbuffers::uoffset_t index = 0; index < countOf(tensors); ++index) {
            progress.tick(subgraph);
            atPlace([&] { return fmt::format("tensor {}:{}", subgraph, index); },
                    [&] { program.tensors.push_back(readTensor(model, *tensors->Get(index))); });
        }
        program.graphs.push_back(readGraph(model, subgraph));
    }
    markCalledGraphs(program);
    checkCalls(program);
    return program;
}

}  // namespace stowage::tflite
