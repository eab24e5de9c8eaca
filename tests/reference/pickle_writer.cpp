#include "tests/reference/pickle_writer.h"

#include <bit>

namespace stowage::test {

PickleWriter::PickleWriter(int protocol) : bytes{'\x80', static_cast<char>(protocol)}, m_protocol(protocol) {}

void PickleWriter::littleEndian(std::uint64_t value, int width) {
    for (int byte = 0; byte < width; ++byte, value >>= 8U) bytes += static_cast<char>(value & 0xFFU);
}

void PickleWriter::integer(std::uint64_t value) {
    const int bits = static_cast<int>(std::bit_width(value));
    if (bits < 32) {
        bytes += bits <= 8 ? 'K' : 'J';
        littleEndian(value, bits <= 8 ? 1 : 4);
        return;
    }
    bytes += {'\x8A', static_cast<char>(bits / 8 + 1)};
    littleEndian(value, bits / 8 + 1);
}

void PickleWriter::text(const std::string& value) {
    if (const auto known = m_texts.find(value); known != m_texts.end()) {
        refer(known->second);
        return;
    }
    const bool isShort = m_protocol >= 4 && value.size() < 256;
    bytes += isShort ? '\x8C' : 'X';
    littleEndian(value.size(), isShort ? 1 : 4);
    bytes += value;
    m_texts[value] = memoise();
}

void PickleWriter::field(const std::string& key, std::uint64_t value) {
    text(key);
    integer(value);
}

void PickleWriter::field(const std::string& key, const std::string& value) {
    text(key);
    text(value);
}

std::uint32_t PickleWriter::beginDict() {
    bytes += '}';
    const std::uint32_t memoIndex = memoise();
    bytes += '(';
    return memoIndex;
}

std::uint32_t PickleWriter::beginList() {
    bytes += ']';
    const std::uint32_t memoIndex = memoise();
    bytes += '(';
    return memoIndex;
}

void PickleWriter::refer(std::uint32_t memoIndex) {
    bytes += memoIndex < 256 ? 'h' : 'j';
    littleEndian(memoIndex, memoIndex < 256 ? 1 : 4);
}

std::uint32_t PickleWriter::memoise() {
    if (m_protocol >= 4) {
        bytes += '\x94';
    } else {
        bytes += m_memoSize < 256 ? 'q' : 'r';
        littleEndian(m_memoSize, m_memoSize < 256 ? 1 : 4);
    }
    return m_memoSize++;
}

}  // namespace stowage::test
