#include "core/io/gzip.h"

#include "core/io/file_bytes.h"

#include <isa-l/igzip_lib.h>

namespace stowage {
namespace {

constexpr std::uint32_t chunkBytes = 1 << 16;
constexpr std::string_view beyondTheLimit = "unpacked, it is beyond the limit of 8 GiB";

template <class Consume>
Status forEachChunk(std::string_view bytes, const std::stop_token& stop, Consume consume) {
    for (ChunkReader reader(bytes); !stop.stop_requested();) {
        const auto chunk = reader.next();
        if (!chunk) return fail(chunk.error());
        if (chunk->empty()) return {};
        consume(*chunk);
    }
    return cancelled();
}

}  // namespace

bool isGzip(std::string_view bytes) {
    return bytes.starts_with("\x1F\x8B");
}

ChunkReader::ChunkReader(std::string_view bytes) : m_unread(bytes), m_fileSize(bytes.size()) {
    if (!isGzip(bytes)) return;
    m_buffer.resize(chunkBytes);
    m_inflater = std::make_shared<inflate_state>();
    isal_inflate_init(m_inflater.get());
}

Result<std::string_view> ChunkReader::next() {
    if (const Status allowed = checkTextSize(m_fileSize); !allowed) return fail(allowed.error());
    if (!m_inflater) {
        const std::string_view chunk = m_unread.substr(0, chunkBytes);
        m_unread.remove_prefix(chunk.size());
        return chunk;
    }
    inflate_state& stream = *m_inflater;
    stream.next_out = reinterpret_cast<std::uint8_t*>(m_buffer.data());
    stream.avail_out = chunkBytes;
    while (stream.avail_out == chunkBytes && !m_ended) {
        const std::string_view input = m_unread.substr(0, INT32_MAX);
        stream.next_in = reinterpret_cast<std::uint8_t*>(const_cast<char*>(input.data()));
        stream.avail_in = static_cast<std::uint32_t>(input.size());
        stream.crc_flag = ISAL_GZIP;
        const int outcome = isal_inflate(&stream);
        if (outcome != ISAL_DECOMP_OK)
            return fail("the gzip data is damaged{}",
                        outcome == ISAL_INCORRECT_CHECKSUM ? ": its checksum is wrong" : "");
        m_unread.remove_prefix(input.size() - stream.avail_in);
        const bool memberEnded = stream.block_state == ISAL_BLOCK_FINISH;
        if (!memberEnded && m_unread.empty() && stream.avail_out == chunkBytes) return fail("the gzip data is cut off");
        // Several gzip members in a row count as one file, as they do for gzip itself.
        m_ended = memberEnded && !isGzip(m_unread);
        if (memberEnded) isal_inflate_reset(&stream);
    }
    const std::string_view chunk(m_buffer.data(), chunkBytes - stream.avail_out);
    m_unpackedSize += chunk.size();
    if (m_unpackedSize > maxTextBytes) return fail("{}", beyondTheLimit);
    return chunk;
}

std::string startOfFile(std::string_view bytes) {
    constexpr std::size_t enough = 1 << 20;
    std::string start;
    for (ChunkReader reader(bytes); start.size() < enough;) {
        const auto chunk = reader.next();
        if (!chunk || chunk->empty()) break;
        start += *chunk;
    }
    return start;
}

Status checkUnpackedSize(std::string_view bytes, const std::stop_token& stop) {
    constexpr std::uint64_t highestRatio = 1032;  // The deflate format cannot pack more tightly.
    if (!isGzip(bytes) || bytes.size() <= maxTextBytes / highestRatio) return {};
    const Status measured = forEachChunk(bytes, stop, [](std::string_view /*chunk*/) {});
    return measured || measured.error().message == beyondTheLimit ? measured : Status{};
}

Result<std::string> gunzip(std::string_view bytes, const std::stop_token& stop) {
    // Measuring first costs a second pass, but a file past the limit is then refused without filling memory.
    std::size_t size = 0;
    const Status measured = forEachChunk(bytes, stop, [&](std::string_view chunk) { size += chunk.size(); });
    if (!measured) return fail(measured.error());
    std::string unpacked;
    unpacked.reserve(size);
    const Status copied = forEachChunk(bytes, stop, [&](std::string_view chunk) { unpacked += chunk; });
    if (!copied) return fail(copied.error());
    return unpacked;
}

}  // namespace stowage
