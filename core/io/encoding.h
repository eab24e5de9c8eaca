#pragma once

#include "core/base/result.h"

#include <memory>
#include <optional>
#include <stop_token>

namespace stowage {

inline constexpr std::string_view utf8Mark = "\xEF\xBB\xBF";

bool isGzip(std::string_view bytes);
// Hands out a file piece by piece: unpacked if it is gzipped, and otherwise as it is. The bytes must outlive it.
class Unpacker {
public:
    explicit Unpacker(std::string_view bytes);

    // Empty at the end. It holds until the next call.
    Result<std::string_view> next();

    // How far it has come in the file itself.
    std::size_t consumed() const { return m_size - m_rest.size(); }

private:
    struct Inflation;

    Result<std::string_view> inflateSome();

    std::string_view m_rest;
    std::size_t m_size;
    std::size_t m_unpacked = 0;
    std::shared_ptr<Inflation> m_inflation;  // Null unless it is gzipped.
};

// About the first megabyte, unpacked. Damage ends it early, and is left for a full reading to report.
std::string startOf(std::string_view bytes);

Result<std::string> gunzip(std::string_view bytes, const std::stop_token& stop);

// A file's text as UTF-8. Where the file is that already it is not copied, and must outlive this.
class Text {
public:
    // What is neither UTF-16, UTF-32 nor valid UTF-8 is taken for Windows-1252, which is how
    // Excel saves CSV in the West.
    static Result<Text> decode(std::string_view bytes);

    std::string_view utf8() const { return m_converted ? *m_converted : m_original; }
    bool wasGuessed() const { return m_guessed; }

private:
    std::string_view m_original;
    std::optional<std::string> m_converted;
    bool m_guessed = false;
};

}  // namespace stowage
