#pragma once

#include "core/io/onnx/value.h"

#include <protozero/pbf_reader.hpp>

// Shorthands for protozero. Fields are matched by number and wire type together, so a wrong type is only skipped.
namespace stowage::onnx::proto {

using Reader = protozero::pbf_reader;

constexpr std::uint32_t varint(std::uint32_t number) {
    return protozero::tag_and_type(number, protozero::pbf_wire_type::varint);
}

constexpr std::uint32_t delimited(std::uint32_t number) {
    return protozero::tag_and_type(number, protozero::pbf_wire_type::length_delimited);
}

constexpr std::uint32_t fixed32(std::uint32_t number) {
    return protozero::tag_and_type(number, protozero::pbf_wire_type::fixed32);
}

constexpr std::uint32_t fixed64(std::uint32_t number) {
    return protozero::tag_and_type(number, protozero::pbf_wire_type::fixed64);
}

inline std::string_view bytesIn(Reader& reader) {
    const protozero::data_view view = reader.get_view();
    return {view.data(), view.size()};
}

inline Reader readerOf(std::string_view bytes) {
    return {bytes.data(), bytes.size()};
}

// A repeated field of numbers, packed or not.
inline void appendIntegers(Reader& reader, Numbers& numbers) {
    if (reader.wire_type() == protozero::pbf_wire_type::varint) {
        numbers.push_back(static_cast<Number>(reader.get_int64()));
        return;
    }
    for (const std::int64_t number : reader.get_packed_int64()) numbers.push_back(static_cast<Number>(number));
}

inline void appendFloats(Reader& reader, Numbers& numbers) {
    if (reader.wire_type() == protozero::pbf_wire_type::fixed32) {
        numbers.push_back(reader.get_float());
        return;
    }
    for (const float number : reader.get_packed_float()) numbers.push_back(number);
}

Value readSparseTensor(std::string_view bytes, std::string& name);

}  // namespace stowage::onnx::proto
