#include "core/io/json/json_writer.h"

#include <nlohmann/json.hpp>

namespace stowage {

// Unlike a string's own, this is inlined, so that a character or two cost no call.
inline void JsonWriter::append(std::string_view text) {
    if (m_pending + text.size() > m_buffer.size()) m_buffer.resize(2 * (m_pending + text.size()));
    std::ranges::copy(text, m_buffer.data() + m_pending);
    m_pending += text.size();
}

inline void JsonWriter::append(char character) {
    append({&character, 1});
}

JsonWriter& JsonWriter::key(std::string_view name) {
    value(name);
    append(": ");
    m_afterKey = true;
    return *this;
}

JsonWriter& JsonWriter::onLines() {
    m_nextOnLines = true;
    return *this;
}

void JsonWriter::value(std::string_view text) {
    if (!std::ranges::all_of(text, [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; })) {
        raw(nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
        return;
    }
    separate();
    append('"');
    append(text);
    append('"');
}

void JsonWriter::raw(std::string_view json) {
    separate();
    append(json);
}

void JsonWriter::open(char bracket) {
    separate();
    append(bracket);
    const bool isOutermost = m_scopes.empty() || (m_scopes.size() == 1 && bracket == '[');
    m_scopes.push_back({.onLines = m_nextOnLines || isOutermost});
    m_nextOnLines = false;
}

void JsonWriter::close(char bracket) {
    constexpr std::size_t batch = 1 << 16;
    const Scope scope = m_scopes.back();
    m_scopes.pop_back();
    if (scope.onLines && !scope.empty) newLine();
    append(bracket);
    if (m_scopes.empty()) newLine();
    if (!m_scopes.empty() && m_pending < batch) return;
    m_out.write(m_buffer.data(), static_cast<std::streamsize>(std::exchange(m_pending, 0)));
}

void JsonWriter::separate() {
    if (std::exchange(m_afterKey, false) || m_scopes.empty()) return;
    Scope& scope = m_scopes.back();
    const bool isFirst = std::exchange(scope.empty, false);
    if (!isFirst) append(',');
    if (scope.onLines) {
        newLine();
    } else if (!isFirst) {
        append(' ');
    }
}

void JsonWriter::newLine() {
    append('\n');
    for (std::size_t depth = 0; depth < m_scopes.size(); ++depth) append("  ");
}

}  // namespace stowage
