#include "core/io/json/json_parser.h"

#include "core/io/reader.h"

#include <nlohmann/json.hpp>

namespace stowage {
namespace {

// The library's messages read "[id] parse error at …: syntax error while … - the cause".
std::string causeOfJsonError(std::string_view message) {
    const std::size_t dash = message.find(" - ");
    message.remove_prefix(dash == std::string_view::npos ? message.find(']') + 2 : dash + 3);
    constexpr auto commonMistakes = std::to_array<std::pair<std::string_view, std::string_view>>({
        {"invalid literal", "text, and a size with a unit, need straight double quotes, and JSON has no comments"},
        {"unexpected '}'; expected string literal", "remove the comma before the '}'"},
        {"unexpected ']'; expected '['", "remove the comma before the ']'"},
    });
    for (const auto& [symptom, cause] : commonMistakes) {
        if (message.starts_with(symptom)) return std::string(cause);
    }
    return printable(message.substr(0, std::min<std::size_t>(message.find("; last read"), 200)));
}

std::size_t countLineEnds(std::string_view text) {
    std::size_t count = 0;
    for (auto at = text.find('\n'); at != std::string_view::npos; at = text.find('\n', at + 1)) ++count;
    return count;
}

}  // namespace

// The library does not tell its handler where it is, so it reads through an iterator whose position is the parser's.
struct JsonParser::Iterator {
    using iterator_category = std::input_iterator_tag;
    using value_type = char;
    using difference_type = std::ptrdiff_t;
    using pointer = const char*;
    using reference = const char&;

    JsonParser* parser;

    reference operator*() const { return *parser->m_next; }
    Iterator& operator++() {
        ++parser->m_next;
        return *this;
    }
    // The library only ever compares with the end.
    bool operator==(const Iterator& /*end*/) const { return parser->isAtEnd(); }
};

struct JsonParser::SaxHandler final : nlohmann::json_sax<nlohmann::ordered_json> {
    explicit SaxHandler(JsonParser& owner) : parser(owner) {}

    bool null() override { return parser.onScalar(nullptr); }
    bool boolean(bool value) override { return parser.onScalar(value); }
    bool number_integer(number_integer_t value) override { return parser.onScalar(value); }
    bool number_unsigned(number_unsigned_t value) override { return parser.onScalar(value); }
    bool number_float(number_float_t value, const string_t& /*text*/) override { return parser.onScalar(value); }
    bool string(string_t& value) override { return parser.onScalar(std::string_view(value)); }
    bool binary(binary_t& /*value*/) override { return false; }
    bool start_object(std::size_t /*size*/) override { return open(Container::Object); }
    bool start_array(std::size_t /*size*/) override { return open(Container::Array); }
    bool end_object() override { return close(Container::Object); }
    bool end_array() override { return close(Container::Array); }

    bool key(string_t& name) override {
        parser.onKey(name);
        return true;
    }

    bool parse_error(std::size_t position, const std::string& /*token*/,
                     const nlohmann::ordered_json::exception& error) override {
        parser.rejectSyntax(position, error.what());
    }

    bool open(Container container) {
        // A level of nesting in a graph takes up to four in JSON: the list of ops, an op, its branches and a branch.
        constexpr int maxDepth = 4 * maxNesting + 8;
        if (parser.m_depth >= maxDepth) reject("it is nested beyond the limit of {} levels", maxDepth);
        parser.onOpen(container);
        ++parser.m_depth;
        return true;
    }

    bool close(Container container) {
        --parser.m_depth;
        parser.onClose(container);
        return true;
    }

    JsonParser& parser;
};

void JsonParser::parseText(std::string_view text) {
    m_text = text;
    m_next = text.data();
    SaxHandler handler(*this);
    atPlace([&] { return fmt::format("line {}", errorLine()); },
            [&] { nlohmann::ordered_json::sax_parse(Iterator{this}, Iterator{this}, &handler); });
}

std::size_t JsonParser::errorLine() const {
    const char* end = m_pinned ? m_pinned : lastRead();
    return countLineEnds(m_text.substr(0, end - m_text.data())) + 1;
}

void JsonParser::rejectSyntax(std::size_t position, std::string_view libraryMessage) {
    m_pinned = nullptr;
    if (position > m_text.size()) reject("the JSON ends too soon; is the file cut off?");
    const std::size_t lineStart = m_text.rfind('\n', this->position()) + 1;
    reject("column {}: not valid JSON: {}", std::max(position, lineStart) - lineStart,
           causeOfJsonError(libraryMessage));
}

}  // namespace stowage
