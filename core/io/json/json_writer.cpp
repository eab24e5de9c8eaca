#include "core/io/json/json_writer.h"

#include <nlohmann/json.hpp>

namespace stowage {

using namespace std::string_view_literals;

JsonWriter& JsonWriter::key(std::string_view name) {
    value(name);
    m_pending.append(": "sv);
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
    m_pending.push_back('"');
    m_pending.append(text);
    m_pending.push_back('"');
}

void JsonWriter::raw(std::string_view json) {
    separate();
    m_pending.append(json);
}

void JsonWriter::open(char bracket) {
    separate();
    m_pending.push_back(bracket);
    const bool isOutermost = m_scopes.empty() || (m_scopes.size() == 1 && bracket == '[');
    m_scopes.push_back({.onLines = m_nextOnLines || isOutermost});
    m_nextOnLines = false;
}

void JsonWriter::close(char bracket) {
    constexpr std::size_t batch = 1 << 16;
    const Scope scope = m_scopes.back();
    m_scopes.pop_back();
    if (scope.onLines && !scope.empty) newLine();
    m_pending.push_back(bracket);
    if (m_scopes.empty()) newLine();
    if (!m_scopes.empty() && m_pending.size() < batch) return;
    m_out << std::string_view(m_pending.data(), m_pending.size());
    m_pending.clear();
}

void JsonWriter::separate() {
    if (std::exchange(m_afterKey, false) || m_scopes.empty()) return;
    Scope& scope = m_scopes.back();
    if (!std::exchange(scope.empty, false)) m_pending.append(scope.onLines ? ","sv : ", "sv);
    if (scope.onLines) newLine();
}

void JsonWriter::newLine() {
    m_pending.push_back('\n');
    for (std::size_t space = 0; space < 2 * m_scopes.size(); ++space) m_pending.push_back(' ');
}

}  // namespace stowage
