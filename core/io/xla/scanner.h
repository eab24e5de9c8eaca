#pragma once

#include "core/base/text.h"

#include <charconv>
#include <optional>
#include <utility>

namespace stowage::xla {

// Takes a text apart from the left. A function that finds nothing consumes nothing.
class Scanner {
public:
    explicit Scanner(std::string_view text) : m_rest(text) {}

    std::string_view rest() const { return m_rest; }

    bool skip(std::string_view prefix) {
        if (!m_rest.starts_with(prefix)) return false;
        m_rest.remove_prefix(prefix.size());
        return true;
    }

    // Returns the text before `mark`, and goes on after the mark.
    std::optional<std::string_view> until(std::string_view mark) {
        const std::size_t end = m_rest.find(mark);
        if (end == std::string_view::npos) return std::nullopt;
        return std::exchange(m_rest, m_rest.substr(end + mark.size())).substr(0, end);
    }

    // Returns the next line without the white space around it.
    std::string_view line() {
        const auto text = until("\n");
        return trimmed(text ? *text : std::exchange(m_rest, {}));
    }

    // Reads a number that is not negative and is below 2^62.
    std::optional<std::int64_t> number() {
        std::uint64_t value = 0;
        const auto [end, error] = std::from_chars(m_rest.data(), m_rest.data() + m_rest.size(), value);
        if (error != std::errc() || value >= std::uint64_t{1} << 62U) return std::nullopt;
        m_rest.remove_prefix(end - m_rest.data());
        return static_cast<std::int64_t>(value);
    }

    std::optional<std::int64_t> numberAfter(std::string_view mark) { return until(mark) ? number() : std::nullopt; }

private:
    std::string_view m_rest;
};

}  // namespace stowage::xla
