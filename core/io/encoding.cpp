#include "core/io/encoding.h"

#include "core/io/file_bytes.h"

#define ZLIB_CONST
#include <iconv.h>
#include <utf8.h>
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

// By a byte-order mark, or by the zeros among the first letters. Null for any other text.
const char* wideEncodingOf(std::string_view bytes) {
    using namespace std::string_view_literals;
    if (bytes.starts_with("\xFF\xFE\0\0"sv) || bytes.starts_with("\0\0\xFE\xFF"sv)) return "UTF-32";
    if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) return "UTF-16";
    std::string pattern;
    for (const char byte : bytes.substr(0, 8)) pattern += byte == 0 ? '0' : 'a';
    if (pattern == "a0a0a0a0") return "UTF-16LE";
    return pattern == "0a0a0a0a" ? "UTF-16BE" : nullptr;
}

template <class Consume>
Status unpackAll(std::string_view bytes, const std::stop_token& stop, Consume consume) {
    for (Unpacker unpacker(bytes); !stop.stop_requested();) {
        const auto piece = unpacker.next();
        if (!piece) return fail(piece.error());
        if (piece->empty()) return {};
        consume(*piece);
    }
    return cancelled();
}

}  // namespace

bool isGzip(std::string_view bytes) {
    return bytes.starts_with("\x1F\x8B");
}

struct Unpacker::Inflation {
    Inflation() {
        constexpr int gzipOnly = 16 + MAX_WBITS;
        if (inflateInit2(&stream, gzipOnly) != Z_OK) throw std::bad_alloc();
    }
    Inflation(const Inflation&) = delete;
    Inflation& operator=(const Inflation&) = delete;
    ~Inflation() { inflateEnd(&stream); }

    z_stream stream{};
    Chunk chunk{};
    bool ended = false;
};

Unpacker::Unpacker(std::string_view bytes)
    : m_rest(bytes), m_size(bytes.size()), m_inflation(isGzip(bytes) ? std::make_shared<Inflation>() : nullptr) {}

Result<std::string_view> Unpacker::next() {
    if (m_size > maxTextBytes) return fail("it is beyond the limit of 8 GiB");
    if (!m_inflation) {
        const std::string_view piece = m_rest.substr(0, sizeof(Chunk));
        m_rest.remove_prefix(piece.size());
        return piece;
    }
    Result<std::string_view> piece;
    while (piece && piece->empty() && !m_inflation->ended) piece = inflateSome();
    return piece;
}

// Several members in a row count as one file, as they do for gzip.
Result<std::string_view> Unpacker::inflateSome() {
    auto& [stream, chunk, ended] = *m_inflation;
    const auto offered = static_cast<uInt>(std::min(m_rest.size(), chunk.size()));
    stream.next_in = reinterpret_cast<const Bytef*>(m_rest.data());
    stream.avail_in = offered;
    stream.next_out = reinterpret_cast<Bytef*>(chunk.data());
    stream.avail_out = static_cast<uInt>(chunk.size());
    const int state = inflate(&stream, Z_NO_FLUSH);
    if (state == Z_BUF_ERROR) return fail("the gzip data is cut off");
    if (state != Z_OK && state != Z_STREAM_END)
        return fail("the gzip data is damaged: {}", stream.msg ? stream.msg : zError(state));

    m_rest.remove_prefix(offered - stream.avail_in);
    const std::string_view piece(chunk.data(), chunk.size() - stream.avail_out);
    m_unpacked += piece.size();
    if (m_unpacked > maxTextBytes) return fail("unpacked, it is beyond the limit of 8 GiB");
    ended = state == Z_STREAM_END && !isGzip(m_rest);
    if (state == Z_STREAM_END) inflateReset(&stream);
    return piece;
}

std::string startOf(std::string_view bytes) {
    constexpr std::size_t enough = 1 << 20;
    std::string start;
    Unpacker unpacker(bytes);
    for (auto piece = unpacker.next(); piece && !piece->empty() && start.size() < enough; piece = unpacker.next())
        start += *piece;
    return start;
}

Result<std::string> gunzip(std::string_view bytes, const std::stop_token& stop) {
    // Measuring first costs a second pass, but a file past the limit is then refused without filling memory.
    std::size_t size = 0;
    std::string unpacked;
    const Status done = unpackAll(bytes, stop, [&](std::string_view piece) { size += piece.size(); }).and_then([&] {
        unpacked.reserve(size);
        return unpackAll(bytes, stop, [&](std::string_view piece) { unpacked += piece; });
    });
    if (!done) return fail(done.error());
    return unpacked;
}

Result<Text> Text::decode(std::string_view bytes) {
    if (bytes.size() > maxTextBytes) return fail("it is beyond the limit of 8 GiB");

    Text text;
    text.m_original = bytes.substr(bytes.starts_with(utf8Mark) ? utf8Mark.size() : 0);
    const char* wide = wideEncodingOf(bytes);
    const bool binary = bytes.find('\0') != std::string_view::npos;  // No text format will recognise it.
    if (!wide && (binary || utf8::is_valid(text.m_original))) return text;
    auto converted = convert(text.m_original, wide ? wide : "Windows-1252");
    if (!converted) return fail(converted.error());
    text.m_converted = std::move(*converted);
    text.m_guessed = !wide;
    return text;
}

}  // namespace stowage
