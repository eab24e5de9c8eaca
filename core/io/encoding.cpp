#include "core/io/encoding.h"

#include "core/io/file_bytes.h"

#define ZLIB_CONST
#include <iconv.h>
#include <utf8cpp/utf8.h>
#include <zlib.h>

#include <algorithm>
#include <array>

namespace stowage {
namespace {

using Chunk = std::array<char, 1 << 16>;

Result<std::string> convert(std::string_view bytes, const char* encoding) {
    iconv_t converter = ::iconv_open("UTF-8", encoding);
    if (reinterpret_cast<std::intptr_t>(converter) == -1)
        return fail("this system cannot read {}; save it as UTF-8", encoding);
    const std::unique_ptr<void, decltype(&::iconv_close)> closer(converter, ::iconv_close);
    std::string text;
    Chunk chunk{};
    char* in = const_cast<char*>(bytes.data());  // iconv only reads it.
    for (std::size_t left = bytes.size(); left > 0;) {
        char* out = chunk.data();
        std::size_t room = chunk.size();
        const bool stuck =
            ::iconv(converter, &in, &left, &out, &room) == static_cast<std::size_t>(-1) && errno != E2BIG;
        text.append(chunk.data(), out);
        if (stuck)
            return fail("line {}: the text is neither UTF-8 nor {}; save it as UTF-8",
                        std::ranges::count(text, '\n') + 1, encoding);
    }
    return text;
}

// Gives `consume` the unpacked data piece by piece. Several members in a row count as one file, as they do for gzip.
template <class Consume>
Status inflateAll(std::string_view bytes, const std::stop_token& stop, Consume consume) {
    constexpr int gzipOnly = 16 + MAX_WBITS;
    z_stream stream{};
    if (inflateInit2(&stream, gzipOnly) != Z_OK) throw std::bad_alloc();
    const std::unique_ptr<z_stream, decltype(&inflateEnd)> closer(&stream, inflateEnd);
    Chunk chunk{};
    for (std::size_t total = 0; !stop.stop_requested();) {
        const auto offered = static_cast<uInt>(std::min(bytes.size(), chunk.size()));
        stream.next_in = reinterpret_cast<const Bytef*>(bytes.data());
        stream.avail_in = offered;
        stream.next_out = reinterpret_cast<Bytef*>(chunk.data());
        stream.avail_out = chunk.size();
        const int state = inflate(&stream, Z_NO_FLUSH);
        if (state == Z_BUF_ERROR) return fail("the gzip data is cut off");
        if (state != Z_OK && state != Z_STREAM_END)
            return fail("the gzip data is damaged: {}", stream.msg ? stream.msg : zError(state));
        bytes.remove_prefix(offered - stream.avail_in);
        const std::string_view piece(chunk.data(), chunk.size() - stream.avail_out);
        total += piece.size();
        if (total > maxTextBytes) return fail("unpacked, it is beyond the limit of 8 GiB");
        consume(piece);
        if (state != Z_STREAM_END) continue;
        if (!isGzip(bytes)) return {};
        inflateReset(&stream);
    }
    return cancelled();
}

}  // namespace

bool isGzip(std::string_view bytes) {
    return bytes.starts_with("\x1F\x8B");
}

Result<std::string> gunzip(std::string_view bytes, const std::stop_token& stop) {
    // Measuring first costs a second pass, but a file past the limit is then refused without filling memory.
    std::size_t size = 0;
    std::string unpacked;
    const Status done = inflateAll(bytes, stop, [&](std::string_view piece) { size += piece.size(); }).and_then([&] {
        unpacked.reserve(size);
        return inflateAll(bytes, stop, [&](std::string_view piece) { unpacked += piece; });
    });
    if (!done) return fail(done.error());
    return unpacked;
}

Result<Text> Text::decode(std::string_view bytes) {
    if (bytes.size() > maxTextBytes) return fail("it is beyond the limit of 8 GiB");
    constexpr std::string_view utf8Mark = "\xEF\xBB\xBF";
    Text text;
    text.m_original = bytes.substr(bytes.starts_with(utf8Mark) ? utf8Mark.size() : 0);
    const bool utf16 = bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF");
    const bool binary = bytes.find('\0') != std::string_view::npos;  // No text format will recognise it.
    if (!utf16 && (binary || utf8::is_valid(text.m_original))) return text;
    auto converted = convert(text.m_original, utf16 ? "UTF-16" : "Windows-1252");
    if (!converted) return fail(converted.error());
    text.m_converted = std::move(*converted);
    text.m_guessed = !utf16;
    return text;
}

}  // namespace stowage
