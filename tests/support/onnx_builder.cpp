#include "tests/support/onnx_builder.h"

#include "core/io/onnx/wire.h"

namespace stowage::test::onnx {
namespace {

namespace proto = stowage::onnx::proto;

// Protobuf writes seven bits a byte, the lowest first, and sets the top bit of every byte but the last.
std::string encodeVarint(std::uint64_t value) {
    std::string out;
    for (; value >= 0x80; value >>= 7U) out += static_cast<char>(value | 0x80U);
    return out + static_cast<char>(value);
}

std::string field(std::uint32_t number, const std::string& bytes) {
    return encodeVarint(proto::delimited(number)) + encodeVarint(bytes.size()) + bytes;
}

std::string field(std::uint32_t number, std::int64_t value) {
    return encodeVarint(proto::varint(number)) + encodeVarint(static_cast<std::uint64_t>(value));
}

template <class T>
std::string fields(std::uint32_t number, const std::vector<T>& values) {
    std::string out;
    for (const T& value : values) out += field(number, value);
    return out;
}

std::string valueInfo(const std::string& name, const Names& axes, int type) {
    std::string shape;
    for (const std::string& axis : axes) {
        const bool isNumber = !axis.empty() && axis.find_first_not_of("0123456789") == std::string::npos;
        shape += field(1, isNumber ? field(1, std::stoll(axis)) : field(2, axis));
    }
    return field(1, name) + field(2, field(1, field(1, type) + field(2, shape)));
}

}  // namespace

std::string integers(const std::string& name, const std::vector<std::int64_t>& values) {
    return field(5, field(1, name) + fields(8, values));
}

std::string text(const std::string& name, const std::string& value) {
    return field(5, field(1, name) + field(4, value));
}

std::string subgraph(const std::string& name, const std::string& graph) {
    return field(5, field(1, name) + field(6, graph));
}

std::string reference(const std::string& name, const std::string& target) {
    return field(5, field(1, name) + field(21, target));
}

std::string domain(const std::string& name) {
    return field(7, name);
}

std::string node(const std::string& type, const Names& inputs, const Names& outputs, const std::string& extras) {
    return field(
        1, fields(1, inputs) + fields(2, outputs) + field(3, "make " + outputs.front()) + field(4, type) + extras);
}

std::string input(const std::string& name, const Names& axes, int type) {
    return field(11, valueInfo(name, axes, type));
}

std::string output(const std::string& name) {
    return field(12, field(1, name));
}

std::string stated(const std::string& name, const Names& axes, int type) {
    return field(13, valueInfo(name, axes, type));
}

std::string constant(const std::string& name, const std::vector<std::int64_t>& values, bool scalar) {
    return field(5,
                 (scalar ? "" : field(1, std::ssize(values))) + field(2, int64) + fields(7, values) + field(8, name));
}

std::string weights(const std::string& name, const std::vector<std::int64_t>& lengths) {
    return field(5, fields(1, lengths) + field(2, float32) + field(8, name) + field(14, 1));
}

std::string function(const std::string& name, const Names& inputs, const Names& outputs, const std::string& nodes) {
    std::string body = field(1, name) + fields(4, inputs) + fields(5, outputs) + field(10, "local");
    for (proto::Reader reader(nodes); reader.next();) body += field(7, std::string(reader.readBytes()));
    return field(25, body);
}

std::string model(const std::string& graph, const std::string& functions) {
    return field(1, 10) + field(7, graph) + field(8, field(2, 21)) + functions;
}

}  // namespace stowage::test::onnx
