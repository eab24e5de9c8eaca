#pragma once

#include "core/io/onnx/value.h"

#include <bit>
#include <cstdint>
#include <stdexcept>
#include <string_view>

// The protobuf wire format. A field's key holds its number and wire type together, so a wrong type is only skipped.
namespace stowage::onnx::proto {

enum class WireType : std::uint8_t { Varint = 0, Fixed64 = 1, Delimited = 2, Fixed32 = 5 };

constexpr std::uint32_t keyOf(std::uint32_t number, WireType type) {
    return number << 3U | static_cast<std::uint32_t>(type);
}

constexpr std::uint32_t varint(std::uint32_t number) {
    return keyOf(number, WireType::Varint);
}

constexpr std::uint32_t delimited(std::uint32_t number) {
    return keyOf(number, WireType::Delimited);
}

constexpr std::uint32_t fixed32(std::uint32_t number) {
    return keyOf(number, WireType::Fixed32);
}

constexpr std::uint32_t fixed64(std::uint32_t number) {
    return keyOf(number, WireType::Fixed64);
}

struct WireError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

// Walks the fields of one message without copying. After next(), read or skip the field's value exactly once.
// Every read is checked against the end of the message, and throws WireError.
class Reader {
public:
    explicit Reader(std::string_view bytes) : m_rest(bytes) {}

    std::size_t bytesLeft() const { return m_rest.size(); }
    std::uint32_t key() const { return m_key; }
    std::uint32_t number() const { return m_key >> 3U; }
    WireType type() const { return static_cast<WireType>(m_key & 7U); }

    bool next() {
        if (m_rest.empty()) return false;
        m_key = static_cast<std::uint32_t>(takeVarint());
        const bool isReserved = number() == 0 || (number() >= 19'000 && number() <= 19'999);
        if (isReserved) throw WireError("a field has an invalid number");
        return true;
    }

    // Skips to the next field with this key.
    bool next(std::uint32_t wanted) {
        for (; next(); skip()) {
            if (m_key == wanted) return true;
        }
        return false;
    }

    std::int64_t readInteger() { return static_cast<std::int64_t>(takeVarint()); }
    float readFloat() { return std::bit_cast<float>(static_cast<std::uint32_t>(takeLittleEndian(4))); }
    double readDouble() { return std::bit_cast<double>(takeLittleEndian(8)); }
    std::string_view readBytes() { return take(takeVarint()); }
    Reader readMessage() { return Reader(readBytes()); }

    void skip() {
        switch (type()) {
        case WireType::Varint: takeVarint(); return;
        case WireType::Fixed64: take(8); return;
        case WireType::Delimited: readBytes(); return;
        case WireType::Fixed32: take(4); return;
        }
        throw WireError("a field has an unknown wire type");
    }

private:
    std::string_view take(std::uint64_t count) {
        if (count > m_rest.size()) throw WireError("a field runs past the end");
        const std::string_view taken = m_rest.substr(0, count);
        m_rest.remove_prefix(count);
        return taken;
    }

    std::uint64_t takeByte() { return static_cast<unsigned char>(take(1).front()); }

    std::uint64_t takeLittleEndian(unsigned count) {
        std::uint64_t value = 0;
        for (unsigned index = 0; index < count; ++index) value |= takeByte() << (8 * index);
        return value;
    }

    // A varint has seven bits a byte, the lowest first. The top bit of a byte says that another follows.
    std::uint64_t takeVarint() {
        std::uint64_t value = 0;
        for (unsigned shift = 0; shift < 64; shift += 7) {
            const std::uint64_t byte = takeByte();
            value |= (byte & 0x7FU) << shift;
            if (byte < 0x80) return value;
        }
        throw WireError("a number is longer than ten bytes");
    }

    std::string_view m_rest;
    std::uint32_t m_key = 0;
};

// Reads a repeated field of integers, packed or not.
inline void appendIntegers(Reader& reader, Numbers& numbers) {
    if (reader.type() == WireType::Varint) {
        numbers.emplace_back(reader.readInteger());
        return;
    }
    Reader packed = reader.readMessage();
    while (packed.bytesLeft() > 0) numbers.emplace_back(packed.readInteger());
}

// Reads a repeated field of floats, packed or not.
inline void appendFloats(Reader& reader, Numbers& numbers) {
    if (reader.type() == WireType::Fixed32) {
        numbers.emplace_back(reader.readFloat());
        return;
    }
    Reader packed = reader.readMessage();
    while (packed.bytesLeft() > 0) numbers.emplace_back(packed.readFloat());
}

Value readSparseTensor(std::string_view bytes, std::string& name);

}  // namespace stowage::onnx::proto
