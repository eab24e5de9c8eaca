// The formats are those of RFC 1951 (deflate) and RFC 1952 (gzip).
#include "core/io/gzip_size.h"

#include "core/io/gzip.h"

#include <algorithm>
#include <array>
#include <span>
#include <stdexcept>
#include <vector>

namespace stowage {
namespace {

struct DamagedGzip : std::exception {};

// Reads bits, the lowest of each byte first.
class BitReader {
public:
    explicit BitReader(std::string_view bytes) : m_bytes(bytes.data()), m_end(8 * bytes.size()) {}

    unsigned bit() {
        if (m_position >= m_end) throw DamagedGzip();
        const unsigned value = (m_bytes[m_position / 8] >> (m_position % 8)) & 1;
        ++m_position;
        return value;
    }

    unsigned number(unsigned bits) {
        unsigned value = 0;
        for (unsigned index = 0; index < bits; ++index) value |= bit() << index;
        return value;
    }

    // Moves to the start of a byte, and then skips this many.
    void skipBytes(std::size_t count) { m_position = (m_position + 7) / 8 * 8 + 8 * count; }
    std::size_t bytesRead() const { return m_position / 8; }

private:
    const char* m_bytes;
    std::size_t m_end;
    std::size_t m_position = 0;
};

// A canonical Huffman code: shorter codes come first, and codes of one length are in the order of their symbols.
class HuffmanCode {
public:
    // A symbol whose code has length 0 is not used.
    explicit HuffmanCode(std::span<const unsigned> lengths) {
        for (unsigned length = 1; length <= longestCode; ++length) {
            for (unsigned symbol = 0; symbol < lengths.size(); ++symbol) {
                if (lengths[symbol] != length) continue;
                ++m_codesOfLength[length - 1];
                m_symbols.push_back(symbol);
            }
        }
    }

    unsigned decode(BitReader& bits) const {
        unsigned rank = 0;  // The code so far, counted from the first code of its length.
        unsigned shorter = 0;
        const unsigned* counts = m_codesOfLength.data();
        for (unsigned index = 0; index < longestCode; ++index) {
            const unsigned count = counts[index];
            rank = 2 * rank + bits.bit();
            if (rank < count) return m_symbols[shorter + rank];
            rank -= count;
            shorter += count;
        }
        throw DamagedGzip();
    }

private:
    static constexpr unsigned longestCode = 15;

    std::array<unsigned, longestCode> m_codesOfLength{};
    std::vector<unsigned> m_symbols;
};

struct BlockCodes {
    HuffmanCode literalsAndLengths;
    HuffmanCode distances;
};

BlockCodes fixedCodes() {
    std::vector<unsigned> lengths(288, 8);
    std::fill(lengths.begin() + 144, lengths.begin() + 256, 9);
    std::fill(lengths.begin() + 256, lengths.begin() + 280, 7);
    return {HuffmanCode(lengths), HuffmanCode(std::vector<unsigned>(30, 5))};
}

// The lengths of a block's codes are themselves coded, with symbols 16 to 18 for runs.
BlockCodes readCodes(BitReader& bits) {
    constexpr std::array<unsigned, 19> order{16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15};
    const unsigned literalCount = 257 + bits.number(5);
    const unsigned distanceCount = 1 + bits.number(5);
    std::array<unsigned, order.size()> lengthsOfLengths{};
    for (const unsigned symbol : std::span(order).first(4 + bits.number(4))) lengthsOfLengths[symbol] = bits.number(3);
    const HuffmanCode lengthCode(lengthsOfLengths);

    std::vector<unsigned> lengths;
    while (lengths.size() < literalCount + distanceCount) {
        const unsigned symbol = lengthCode.decode(bits);
        if (symbol < 16) {
            lengths.push_back(symbol);
        } else if (symbol == 16) {
            if (lengths.empty()) throw DamagedGzip();
            const unsigned previous = lengths.back();
            lengths.resize(lengths.size() + 3 + bits.number(2), previous);
        } else {
            lengths.resize(lengths.size() + (symbol == 17 ? 3 + bits.number(3) : 11 + bits.number(7)));
        }
    }
    const std::span<const unsigned> all = lengths;
    return {HuffmanCode(all.first(literalCount)), HuffmanCode(all.subspan(literalCount, distanceCount))};
}

// After the first eight length codes, each four share a number of extra bits. The last code stands for 258 alone.
unsigned readMatchLength(unsigned code, BitReader& bits) {
    if (code == 28) return 258;
    if (code > 28) throw DamagedGzip();
    if (code < 8) return 3 + code;
    const unsigned extraBits = code / 4 - 1;
    return 3 + ((4 + code % 4) << extraBits) + bits.number(extraBits);
}

std::uint64_t measureCodedBlock(const BlockCodes& codes, BitReader& bits) {
    constexpr unsigned endOfBlock = 256;
    std::uint64_t size = 0;
    while (true) {
        const unsigned symbol = codes.literalsAndLengths.decode(bits);
        if (symbol == endOfBlock) return size;
        if (symbol < endOfBlock) {
            ++size;
            continue;
        }
        size += readMatchLength(symbol - endOfBlock - 1, bits);
        // After the first four distance codes, each two share a number of extra bits.
        if (const unsigned distance = codes.distances.decode(bits); distance >= 4) bits.number(distance / 2 - 1);
    }
}

std::uint64_t measureStoredBlock(BitReader& bits) {
    bits.skipBytes(0);
    const unsigned size = bits.number(16);
    if ((size ^ bits.number(16)) != 0xFFFF) throw DamagedGzip();
    bits.skipBytes(size);
    return size;
}

std::uint64_t measureBlock(BitReader& bits) {
    static const BlockCodes fixed = fixedCodes();
    switch (bits.number(2)) {
    case 0: return measureStoredBlock(bits);
    case 1: return measureCodedBlock(fixed, bits);
    case 2: return measureCodedBlock(readCodes(bits), bits);
    default: throw DamagedGzip();
    }
}

void skipMemberHeader(BitReader& bits) {
    constexpr unsigned hasChecksum = 2;
    constexpr unsigned hasExtraField = 4;
    constexpr unsigned hasName = 8;
    constexpr unsigned hasComment = 16;
    bits.skipBytes(3);
    const unsigned flags = bits.number(8);
    bits.skipBytes(6);
    if ((flags & hasExtraField) != 0) bits.skipBytes(bits.number(16));
    for (const unsigned hasText : {hasName, hasComment}) {
        for (bool inText = (flags & hasText) != 0; inText;) inText = bits.number(8) != 0;
    }
    if ((flags & hasChecksum) != 0) bits.skipBytes(2);
}

}  // namespace

bool unpacksBeyond(std::string_view file, std::uint64_t limit, const std::stop_token& stop) {
    constexpr std::size_t trailerBytes = 8;
    BitReader bits(file);
    std::uint64_t size = 0;
    try {
        while (bits.bytesRead() < file.size() && isGzip(file.substr(bits.bytesRead()))) {
            skipMemberHeader(bits);
            for (bool isLast = false; !isLast;) {
                if (stop.stop_requested()) return false;
                isLast = bits.bit() != 0;
                size += measureBlock(bits);
                if (size > limit) return true;
            }
            bits.skipBytes(trailerBytes);
        }
    } catch (const DamagedGzip&) {
        return false;
    }
    return false;
}

}  // namespace stowage
