// No statistical detector is used. Those of ICU and uchardet take UTF-8 with few accents for an 8-bit encoding.
#include "core/io/encoding.h"

#include "core/io/file_bytes.h"

#include <unicode/ucnv.h>
#include <utf8.h>

#include <algorithm>
#include <array>
#include <cstring>

namespace stowage {
namespace {

// Returns the name of a form of UTF-16 or UTF-32, or an empty string for any other content.
std::string wideEncodingOf(std::string_view bytes) {
    std::string start(bytes.substr(0, 8));
    UErrorCode status = U_ZERO_ERROR;
    const char* marked = ucnv_detectUnicodeSignature(start.data(), static_cast<int>(start.size()), nullptr, &status);
    // Without its byte order, the name selects the converter that also removes the mark.
    std::string family = std::string(marked ? marked : "").substr(0, 6);
    if (family == "UTF-16" || family == "UTF-32") return family;

    // ICU's detector misses unmarked UTF-16 that begins with empty rows of tabs, so the zero bytes decide.
    for (char& byte : start) byte = byte == 0 ? '0' : 'a';
    if (start == "a0a0a0a0") return "UTF-16LE";
    return start == "0a0a0a0a" ? "UTF-16BE" : "";
}

// Most files are all ASCII, which is much quicker to check.
bool isUtf8(std::string_view bytes) {
    const char* at = bytes.data();
    const char* end = at + bytes.size();
    for (std::uint64_t word = 0; end - at >= 8; at += 8) {
        std::memcpy(&word, at, sizeof word);
        if ((word & 0x8080'8080'8080'8080U) != 0) break;
    }
    return utf8::is_valid(at, end);
}

Result<std::string> convertToUtf8(std::string_view bytes, const std::string& encoding) {
    UErrorCode status = U_ZERO_ERROR;
    const icu::LocalUConverterPointer converter(ucnv_open(encoding.c_str(), &status));
    ucnv_setToUCallBack(converter.getAlias(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr, &status);
    if (U_FAILURE(status)) return fail("this system cannot read {}; save it as UTF-8", encoding);

    std::string text;
    const char* next = bytes.data();
    const char* end = next + bytes.size();
    // ICU counts in 32 bits, so it is given a slice at a time. No encoding has more code units than bytes.
    constexpr std::ptrdiff_t sliceBytes = 1 << 14;
    while (next < end) {
        const char* sliceEnd = next + std::min(sliceBytes, end - next);
        std::array<char16_t, sliceBytes + 2> buffer;
        char16_t* filled = buffer.data();
        ucnv_toUnicode(converter.getAlias(), &filled, buffer.data() + buffer.size(), &next, sliceEnd, nullptr,
                       static_cast<UBool>(sliceEnd == end), &status);
        utf8::utf16to8(buffer.data(), filled, std::back_inserter(text));
        if (U_FAILURE(status))
            return fail("line {}: the text is neither UTF-8 nor {}; save it as UTF-8",
                        std::ranges::count(text, '\n') + 1, encoding);
    }
    return text;
}

}  // namespace

Result<DecodedText> decodeText(std::string_view bytes) {
    if (const Status allowed = checkTextSize(bytes.size()); !allowed) return fail(allowed.error());
    DecodedText text{.original = bytes.substr(bytes.starts_with(utf8Mark) ? utf8Mark.size() : 0)};
    const std::string wide = wideEncodingOf(bytes);
    const bool binary = bytes.find('\0') != std::string_view::npos;
    if (wide.empty() && (binary || isUtf8(text.original))) return text;

    text.assumedWindows1252 = wide.empty();
    auto converted = convertToUtf8(text.original, wide.empty() ? "Windows-1252" : wide);
    if (!converted) return fail(converted.error());
    text.converted = std::move(*converted);
    return text;
}

}  // namespace stowage
