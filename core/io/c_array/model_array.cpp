#include "core/io/c_array/model_array.h"

#include "core/io/c_array/c_tokens.h"
#include "core/io/reader.h"

namespace stowage::c {
namespace {

using Kind = Token::Kind;

// Reads what a declaration says of its array, from the tokens before the equals sign.
ModelArray declaredBy(std::span<const Token> tokens) {
    const auto has = [&](std::string_view word) { return std::ranges::count(tokens, word, &Token::text) > 0; };
    ModelArray array;
    if (has("uint32_t")) array.elementSize = sizeof(std::uint32_t);
    if (has("uint64_t")) array.elementSize = sizeof(std::uint64_t);
    if (has("char") && !has("unsigned")) array.notation = Notation::Characters;
    if (has("int8_t") || has("signed")) array.notation = Notation::Signed;
    for (std::size_t index = 0; index < tokens.size(); ++index) {
        const Token next = index + 1 < tokens.size() ? tokens[index + 1] : Token();
        if (tokens[index].kind == Kind::Number && (next.is(']') || next.is('>')))
            array.dimensions.push_back(tokens[index].text);
        // Attributes may follow the brackets. A std::array or a pointer has none, and ends with its name.
        if (tokens[index].kind == Kind::Name && (next.is('[') || (next.kind == Kind::End && array.name.empty())))
            array.name = tokens[index].text;
    }
    return array;
}

class ArrayFinder {
public:
    explicit ArrayFinder(std::string_view source) : m_source(source), m_tokens(source) {}

    std::vector<ModelArray> run() {
        if (m_tokens.peek().kind == Kind::Number) readList({}, false);
        std::vector<Token> statement;
        for (Token token = m_tokens.next(); token.kind != Kind::End; token = m_tokens.next()) {
            if (token.kind == Kind::String && !statement.empty() && statement.back().is('=')) {
                statement.pop_back();
                readStrings(declaredBy(statement), token);
            } else if (token.is('{')) {
                if (!statement.empty() && statement.back().is('=')) statement.pop_back();
                while (m_tokens.peek().is('{')) m_tokens.next();
                readList(declaredBy(statement), true);
            } else if (!token.is(';') && !token.is('}') && !token.is('#')) {
                statement.push_back(token);
                continue;
            }
            statement.clear();
        }
        return std::move(m_found);
    }

private:
    static void extend(std::string_view& span, const Token& token) {
        span = {span.empty() ? token.text.data() : span.data(), token.text.data() + token.text.size()};
    }

    void readStrings(ModelArray array, const Token& first) {
        array.notation = Notation::String;
        for (Token token = first;; token = m_tokens.next()) {
            array.model += unescaped(token);
            extend(array.elements, token);
            if (m_tokens.peek().kind != Kind::String) break;
        }
        if (isTflite(array.model)) m_found.push_back(std::move(array));
    }

    // Reads a number with its sign and any cast before it. If there is none, `tokens` is left at what stands there.
    static std::optional<std::uint64_t> takeElement(Tokenizer& tokens, std::string_view& elements) {
        Tokenizer ahead = tokens;
        const Token first = ahead.next();
        Token token = first;
        if (token.is('(')) {
            for (token = ahead.next(); token.kind == Kind::Name;) token = ahead.next();
            if (!token.is(')')) return std::nullopt;
            token = ahead.next();
        }
        const bool isNegative = token.is('-');
        if (isNegative) token = ahead.next();
        const auto value = valueOf(token);
        if (!value) return std::nullopt;
        tokens = ahead;
        extend(elements, first);
        extend(elements, token);
        return isNegative ? 0 - *value : *value;
    }

    // Whatever follows a brace and is not a model is left to the caller, since it may be a namespace that holds one.
    void readList(ModelArray array, bool hasBraces) {
        const std::uint64_t largest = ~std::uint64_t{0} >> (64 - 8 * array.elementSize);
        bool isInRange = true;
        while (const auto value = takeElement(m_tokens, array.elements)) {
            isInRange = *value <= largest || ~*value <= largest / 2;
            if (!isInRange) break;
            for (std::size_t byte = 0; byte < array.elementSize; ++byte)
                array.model += static_cast<char>(*value >> (8 * byte));
            if (!m_tokens.peek().is(',')) break;
            m_tokens.next();
        }
        if (!isTflite(array.model)) return;
        const Token end = m_tokens.peek();
        if (!isInRange)
            rejectAt(array, array.elements.substr(array.elements.size()), "a number is too large for an element");
        if (hasBraces && end.kind == Kind::End) rejectAt(array, end.text, "the file ends inside it; is it cut off?");
        if (hasBraces ? !end.is('}') : end.kind != Kind::End)
            rejectAt(array, end.text, fmt::format("{} is not expected among its numbers", inQuotes(end.text)));
        m_found.push_back(std::move(array));
    }

    [[noreturn]] void rejectAt(const ModelArray& array, std::string_view place, std::string_view cause) const {
        const auto line = 1 + std::ranges::count(m_source.substr(0, place.data() - m_source.data()), '\n');
        reject("line {}: the array{}: {}", line, array.name.empty() ? "" : " " + inQuotes(array.name), cause);
    }

    std::string_view m_source;
    Tokenizer m_tokens;
    std::vector<ModelArray> m_found;
};

std::string formatElement(std::string_view bytes, Notation notation) {
    std::uint64_t value = 0;
    for (std::size_t index = 0; index < bytes.size(); ++index)
        value |= std::uint64_t{static_cast<unsigned char>(bytes[index])} << (8 * index);
    switch (notation) {
    case Notation::Signed: return fmt::format("{:4}", static_cast<std::int8_t>(value));
    case Notation::Characters: return fmt::format("'\\x{:02x}'", value);
    case Notation::String: return fmt::format("\\x{:02x}", value);
    case Notation::Unsigned: break;
    }
    return fmt::format("0x{:02x}", value);
}

std::string formatElements(std::string_view model, const ModelArray& array, std::string_view newline) {
    const bool isString = array.notation == Notation::String;
    const std::size_t perLine = array.elementSize == 1 ? 12 : 4;
    const std::string betweenLines = isString ? fmt::format("\"{}  \"", newline) : fmt::format(",{}  ", newline);
    const std::string_view withinLine = isString ? "" : ", ";
    std::string text;
    for (std::size_t index = 0; index * array.elementSize < model.size(); ++index) {
        if (index > 0) text += index % perLine == 0 ? betweenLines : withinLine;
        text += formatElement(model.substr(index * array.elementSize, array.elementSize), array.notation);
    }
    return isString ? '"' + text + '"' : text;
}

// Finds the numbers that give `length` to a name such as model_len or kModelSize.
std::vector<std::string_view> lengthConstantsIn(std::string_view source, std::size_t length) {
    std::vector<std::string_view> constants;
    Tokenizer tokens(source);
    bool followsLengthName = false;
    for (Token token = tokens.next(); token.kind != Kind::End; token = tokens.next()) {
        if (token.kind == Kind::Name) {
            const std::string name = lowerCased(token.text);
            followsLengthName = name.find("len") != std::string::npos || name.find("size") != std::string::npos;
        } else if (token.kind == Kind::Number) {
            if (std::exchange(followsLengthName, false) && valueOf(token) == length) constants.push_back(token.text);
        }
    }
    return constants;
}

}  // namespace

std::vector<ModelArray> findModelArrays(std::string_view source) {
    return ArrayFinder(source).run();
}

RewrittenSource withModel(std::string_view source, const ModelArray& array, std::string_view model) {
    const auto elementCount = [&](std::size_t bytes) { return (bytes + array.elementSize - 1) / array.elementSize; };
    std::map<const char*, std::pair<std::size_t, std::string>> replacements;  // By where each begins.
    const auto replace = [&](std::string_view part, std::string text) {
        replacements[part.data()] = {part.size(), std::move(text)};
    };

    for (const auto number : lengthConstantsIn(source, elementCount(array.model.size())))
        replace(number, std::to_string(elementCount(model.size())));
    for (const auto number : lengthConstantsIn(source, array.model.size()))
        replace(number, std::to_string(model.size()));
    RewrittenSource rewritten{.statesLength = !replacements.empty()};
    const std::size_t terminator = array.notation == Notation::String ? 1 : 0;
    for (const auto number : array.dimensions) replace(number, std::to_string(elementCount(model.size()) + terminator));
    replace(array.elements,
            formatElements(model, array, source.find("\r\n") == std::string_view::npos ? "\n" : "\r\n"));

    const char* copiedUpTo = source.data();
    for (const auto& [begin, replacement] : replacements) {
        if (begin < copiedUpTo) continue;
        rewritten.text.append(copiedUpTo, begin).append(replacement.second);
        copiedUpTo = begin + replacement.first;
    }
    rewritten.text.append(copiedUpTo, source.data() + source.size());
    return rewritten;
}

std::string sourceFor(std::string_view name, std::string_view model) {
    // In C++ a constant is private to its file unless it has been declared extern. C11 has alignas in a header.
    return fmt::format(
        "/* A TFLite model with a memory plan inside, made by Stowage. */\n"
        "#ifndef __cplusplus\n#include <stdalign.h>\n#endif\n\n"
        "extern const unsigned char {0}[];\nextern const unsigned int {0}_len;\n\n"
        "alignas(16) const unsigned char {0}[] = {{\n  {1}\n}};\n"
        "const unsigned int {0}_len = {2};\n",
        name, formatElements(model, {}, "\n"), model.size());
}

}  // namespace stowage::c
