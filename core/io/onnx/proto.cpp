// The field numbers are those of onnx.proto.
#include "core/io/onnx/proto.h"

#include "core/io/onnx/wire.h"
#include "core/io/reader.h"

namespace stowage::onnx::proto {
namespace {

std::string textIn(Reader& reader) {
    return toValidUtf8(reader.readBytes());
}

std::string domainIn(Reader& reader) {
    const std::string domain = textIn(reader);
    return domain == "ai.onnx" ? "" : domain;
}

void checkDepth(int depth) {
    if (depth > maxNesting) reject("it is nested beyond the limit of {} levels", maxNesting);
}

std::string readAxis(Reader reader) {
    std::string axis;
    while (reader.next()) {
        if (reader.key() == varint(1)) {
            const std::int64_t length = reader.readInteger();
            axis = length < 0 ? "" : std::to_string(length);
        } else if (reader.key() == delimited(2)) {
            axis = textIn(reader);
        } else {
            reader.skip();
        }
    }
    return axis;
}

void readTensorType(Reader reader, DeclaredType& type) {
    while (reader.next()) {
        if (reader.key() == varint(1)) {
            type.type = typeFromCode(reader.readInteger());
        } else if (reader.key() == delimited(2)) {
            type.axes.emplace();
            for (Reader shape = reader.readMessage(); shape.next(delimited(1));)
                type.axes->push_back(readAxis(shape.readMessage()));
        } else {
            reader.skip();
        }
    }
}

// An optional value counts as its content. A map has the type of its values, and no shape.
void readType(Reader reader, DeclaredType& type, int depth) {
    checkDepth(depth);
    while (reader.next()) {
        switch (reader.key()) {
        case delimited(1):
        case delimited(8): readTensorType(reader.readMessage(), type); break;
        case delimited(4): type.isSequence = true; [[fallthrough]];
        case delimited(9):
            if (Reader wrapper = reader.readMessage(); wrapper.next(delimited(1)))
                readType(wrapper.readMessage(), type, depth + 1);
            break;
        case delimited(5):
            if (Reader map = reader.readMessage(); map.next(delimited(2))) readType(map.readMessage(), type, depth + 1);
            type.axes.reset();
            break;
        default: reader.skip();
        }
    }
}

ValueInfo readValueInfo(Reader reader) {
    ValueInfo info;
    while (reader.next()) {
        switch (reader.key()) {
        case delimited(1): info.name = textIn(reader); break;
        case delimited(2): readType(reader.readMessage(), info.type, 0); break;
        default: reader.skip();
        }
    }
    return info;
}

Graph readGraph(Reader reader, int depth);

Attribute readAttribute(Reader reader, int depth) {
    Attribute attribute;
    std::string ignored;
    while (reader.next()) {
        switch (reader.key()) {
        case delimited(1): attribute.name = textIn(reader); break;
        case fixed32(2):
        case fixed32(7):
        case delimited(7): appendFloats(reader, attribute.numbers); break;
        case varint(3):
        case varint(8):
        case delimited(8): appendIntegers(reader, attribute.numbers); break;
        case delimited(4):
        case delimited(9): attribute.texts.push_back(textIn(reader)); break;
        case delimited(5): attribute.tensor = readTensor(reader.readBytes()).value; break;
        case delimited(6):
            attribute.graph = std::make_shared<const Graph>(readGraph(reader.readMessage(), depth + 1));
            break;
        case delimited(21): attribute.reference = textIn(reader); break;
        case delimited(22): attribute.tensor = readSparseTensor(reader.readBytes(), ignored); break;
        default: reader.skip();
        }
    }
    return attribute;
}

void readMetadata(Reader reader, Node& node) {
    std::array<std::string, 2> entry;
    while (reader.next()) {
        if (reader.key() == delimited(1) || reader.key() == delimited(2)) {
            std::string& part = entry[reader.number() - 1];
            part = textIn(reader);
        } else {
            reader.skip();
        }
    }
    if (entry[0] == "pkg.torch.onnx.name_scopes") node.scopes = std::move(entry[1]);
}

Node readNode(Reader reader, int depth) {
    Node node;
    while (reader.next()) {
        switch (reader.key()) {
        case delimited(1): node.inputs.push_back(textIn(reader)); break;
        case delimited(2): node.outputs.push_back(textIn(reader)); break;
        case delimited(3): node.name = textIn(reader); break;
        case delimited(4): node.type = textIn(reader); break;
        case delimited(5): node.attributes.push_back(readAttribute(reader.readMessage(), depth)); break;
        case delimited(7): node.domain = domainIn(reader); break;
        case delimited(8): node.overload = textIn(reader); break;
        case delimited(9): readMetadata(reader.readMessage(), node); break;
        default: reader.skip();
        }
    }
    return node;
}

// Counts before reading, so that a graph beyond a limit is refused before it takes memory.
void checkCounts(Reader graph) {
    if (graph.bytesLeft() < 2 * maxOps) return;
    std::size_t nodes = 0;
    std::size_t initializers = 0;
    std::size_t inputs = 0;  // An input may also be an initializer.
    for (; graph.next(); graph.skip()) {
        const std::uint32_t field = graph.number();
        if (field == 1 && ++nodes > maxOps) reject("the limit is {}", counted(maxOps, "op"));
        if ((field == 5 && ++initializers > maxTensors) || (field == 11 && ++inputs > maxTensors))
            reject("the limit is {}", counted(maxTensors, "tensor"));
    }
}

Graph readGraph(Reader reader, int depth) {
    checkDepth(depth);
    checkCounts(reader);
    Graph graph;
    while (reader.next()) {
        switch (reader.key()) {
        case delimited(1): graph.nodes.push_back(readNode(reader.readMessage(), depth)); break;
        case delimited(5): graph.initializers.push_back(readTensor(reader.readBytes())); break;
        case delimited(11): graph.inputs.push_back(readValueInfo(reader.readMessage())); break;
        case delimited(12): graph.outputs.push_back(readValueInfo(reader.readMessage())); break;
        case delimited(13): graph.others.push_back(readValueInfo(reader.readMessage())); break;
        case delimited(15): {
            Tensor& tensor = graph.initializers.emplace_back();
            tensor.value = readSparseTensor(reader.readBytes(), tensor.name);
            break;
        }
        default: reader.skip();
        }
    }
    for (Tensor& tensor : graph.initializers) tensor.name = toValidUtf8(tensor.name);
    return graph;
}

void readOpset(Reader reader, Opsets& opsets) {
    std::string domain;
    std::int64_t version = 0;
    while (reader.next()) {
        switch (reader.key()) {
        case delimited(1): domain = domainIn(reader); break;
        case varint(2): version = reader.readInteger(); break;
        default: reader.skip();
        }
    }
    opsets[domain] = std::max(opsets[domain], version);
}

void readFunction(Reader reader, Model& model) {
    FunctionKey key;
    Function function;
    while (reader.next()) {
        switch (reader.key()) {
        case delimited(1): std::get<1>(key) = textIn(reader); break;
        case delimited(4): function.graph.inputs.push_back({.name = textIn(reader)}); break;
        case delimited(5): function.graph.outputs.push_back({.name = textIn(reader)}); break;
        case delimited(7): function.graph.nodes.push_back(readNode(reader.readMessage(), 0)); break;
        case delimited(9): readOpset(reader.readMessage(), function.opsets); break;
        case delimited(10): std::get<0>(key) = domainIn(reader); break;
        case delimited(11): function.defaults.push_back(readAttribute(reader.readMessage(), 0)); break;
        case delimited(12): function.graph.others.push_back(readValueInfo(reader.readMessage())); break;
        case delimited(13): std::get<2>(key) = textIn(reader); break;
        default: reader.skip();
        }
    }
    model.functions[key] = std::move(function);
}

}  // namespace

Model readModel(std::string_view bytes) {
    Model model;
    bool hasGraph = false;
    std::size_t place = 0;
    try {
        for (Reader reader(bytes); reader.next(); place = bytes.size() - reader.bytesLeft()) {
            switch (reader.key()) {
            case delimited(7):
                model.graph = readGraph(reader.readMessage(), 0);
                hasGraph = true;
                break;
            case delimited(8): readOpset(reader.readMessage(), model.opsets); break;
            case delimited(25): readFunction(reader.readMessage(), model); break;
            default: reader.skip();
            }
        }
    } catch (const WireError& error) {
        reject("this ONNX model is cut off or corrupt, in the part that begins at byte {}: {}",
               groupDigits(static_cast<std::int64_t>(place)), error.what());
    }
    if (!hasGraph) reject("this ONNX model has no graph; it may be cut off");
    if (model.opsets.empty()) reject("this ONNX model names no operator set; it may be cut off");
    return model;
}

}  // namespace stowage::onnx::proto
