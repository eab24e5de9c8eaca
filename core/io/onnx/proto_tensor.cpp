#include "core/io/onnx/proto.h"
#include "core/io/onnx/wire.h"
#include "core/io/reader.h"

#include <bit>

namespace stowage::onnx::proto {
namespace {

template <class Element>
Numbers unpack(std::string_view raw) {
    static_assert(std::endian::native == std::endian::little);
    std::vector<Element> elements(raw.size() / sizeof(Element));
    std::copy_n(raw.begin(), elements.size() * sizeof(Element), reinterpret_cast<char*>(elements.data()));
    return {elements.begin(), elements.end()};
}

Numbers unpack(Type type, std::string_view raw) {
    switch (type) {
    case Type::Float: return unpack<float>(raw);
    case Type::Double: return unpack<double>(raw);
    case Type::Bool:
    case Type::Uint8: return unpack<std::uint8_t>(raw);
    case Type::Int8: return unpack<std::int8_t>(raw);
    case Type::Uint16: return unpack<std::uint16_t>(raw);
    case Type::Int16: return unpack<std::int16_t>(raw);
    case Type::Uint32: return unpack<std::uint32_t>(raw);
    case Type::Int32: return unpack<std::int32_t>(raw);
    case Type::Uint64: return unpack<std::uint64_t>(raw);
    case Type::Int64: return unpack<std::int64_t>(raw);
    default: return {};
    }
}

Numbers numbersIn(Reader reader, Type type) {
    Numbers numbers;
    while (reader.next()) {
        switch (reader.key()) {
        case fixed32(4):
        case delimited(4): appendFloats(reader, numbers); break;
        case varint(5):
        case delimited(5):
        case varint(7):
        case delimited(7):
        case varint(11):
        case delimited(11): appendIntegers(reader, numbers); break;
        case fixed64(10): numbers.emplace_back(reader.readDouble()); break;
        case delimited(9):
        case delimited(10): numbers = unpack(type, reader.readBytes().substr(0, 8 * maxFoldedElements + 8)); break;
        default: reader.skip();
        }
    }
    for (Number& number : numbers) number = roundedTo(type, number);
    return numbers;
}

Shape shapeFrom(const Numbers& lengths, const std::string& tensor) {
    if (std::ranges::any_of(lengths, [](Number length) { return length < 0; }))
        reject("tensor {} has a negative dimension", inQuotes(tensor));
    Shape shape(lengths.size());
    std::ranges::transform(lengths, shape.begin(), dimFrom);
    return shape;
}

}  // namespace

Tensor readTensor(std::string_view bytes) {
    Tensor tensor;
    Numbers lengths;
    for (Reader reader(bytes); reader.next();) {
        switch (reader.key()) {
        case varint(1):
        case delimited(1): appendIntegers(reader, lengths); break;
        case varint(2): tensor.value.type = typeFromCode(reader.readInteger()); break;
        case delimited(8): tensor.name = reader.readBytes(); break;
        default: reader.skip();
        }
    }
    tensor.value.shape = shapeFrom(lengths, tensor.name);
    Number count = 1;
    for (const Number length : lengths) count = count * length;
    if (count > maxFoldedElements) return tensor;
    // The count differs where the data is in another file.
    if (Numbers numbers = numbersIn(Reader(bytes), tensor.value.type); numbers.size() == count)
        tensor.value.numbers = std::move(numbers);
    return tensor;
}

// A sparse tensor is counted as the dense tensor that a runtime makes of it.
Value readSparseTensor(std::string_view bytes, std::string& name) {
    Tensor values;
    Numbers lengths;
    for (Reader reader(bytes); reader.next();) {
        switch (reader.key()) {
        case delimited(1): values = readTensor(reader.readBytes()); break;
        case varint(3):
        case delimited(3): appendIntegers(reader, lengths); break;
        default: reader.skip();
        }
    }
    name = values.name;
    return {.type = values.value.type, .shape = shapeFrom(lengths, name)};
}

}  // namespace stowage::onnx::proto
