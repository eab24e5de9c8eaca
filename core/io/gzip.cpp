#include "core/io/gzip.h"

#include "core/io/file_bytes.h"
#include "core/io/gzip_size.h"

#define ZLIB_CONST
#include <zlib.h>

#include <utility>

namespace stowage {
namespace {

constexpr uInt chunkBytes = 1 << 16;

template <class Consume>
Status forEachChunk(std::string_view bytes, const std::stop_token& stop, Consume consume) {
    for (ChunkReader reader(bytes, stop); !stop.stop_requested();) {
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

ChunkReader::ChunkReader(std::string_view bytes, std::stop_token stop)
    : m_file(bytes), m_unread(bytes), m_stop(std::move(stop)) {
    if (!isGzip(bytes)) return;
    m_buffer.resize(chunkBytes);
    m_zlib.reset(new z_stream{}, [](z_stream* stream) {
        inflateEnd(stream);
        delete stream;
    });
    constexpr int gzipOnly = 16 + MAX_WBITS;
    if (inflateInit2(m_zlib.get(), gzipOnly) != Z_OK) throw std::bad_alloc();
}

Result<std::string_view> ChunkReader::next() {
    if (const Status allowed = checkTextSize(m_file.size()); !allowed) return fail(allowed.error());
    if (!m_zlib) {
        const std::string_view chunk = m_unread.substr(0, chunkBytes);
        m_unread.remove_prefix(chunk.size());
        return chunk;
    }
    z_stream& stream = *m_zlib;
    stream.next_out = reinterpret_cast<Bytef*>(m_buffer.data());
    stream.avail_out = chunkBytes;
    while (stream.avail_out == chunkBytes && !m_ended) {
        const std::string_view input = m_unread.substr(0, chunkBytes);
        stream.next_in = reinterpret_cast<const Bytef*>(input.data());
        stream.avail_in = static_cast<uInt>(input.size());
        const int state = inflate(&stream, Z_NO_FLUSH);
        if (state == Z_BUF_ERROR) return fail("the gzip data is cut off");
        if (state != Z_OK && state != Z_STREAM_END)
            return fail("the gzip data is damaged: {}", stream.msg ? stream.msg : zError(state));
        m_unread.remove_prefix(input.size() - stream.avail_in);
        // Several gzip members in a row count as one file, as they do for gzip itself.
        m_ended = state == Z_STREAM_END && !isGzip(m_unread);
        if (state == Z_STREAM_END) inflateReset(&stream);
    }
    const std::string_view chunk(m_buffer.data(), chunkBytes - stream.avail_out);
    m_unpackedSize += chunk.size();
    if (passesTheLimit()) return fail("unpacked, it is beyond the limit of 8 GiB");
    return chunk;
}

// Assumes that the rest of the file is packed as tightly as the last stretch, and allows for twice as tightly.
bool ChunkReader::isForecastLarge() {
    constexpr std::uint64_t stretch = 2 << 20;
    if (m_unpackedSize - m_unpackedAtForecast < stretch) return false;
    const std::uint64_t unpacked = m_unpackedSize - std::exchange(m_unpackedAtForecast, m_unpackedSize);
    const std::uint64_t packed = consumed() - std::exchange(m_consumedAtForecast, consumed());
    return m_unpackedSize + 2 * m_unread.size() * unpacked / (packed + 1) > maxTextBytes;
}

// Measuring takes a pass of its own, which ordinary files are spared.
bool ChunkReader::passesTheLimit() {
    if (m_unpackedSize > maxTextBytes) return true;
    if (m_isMeasured || !isForecastLarge()) return false;
    m_isMeasured = true;
    return unpacksBeyond(m_file, maxTextBytes, m_stop);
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
