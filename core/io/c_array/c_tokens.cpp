#include "core/io/c_array/c_tokens.h"

#include <algorithm>
#include <cctype>
#include <charconv>

namespace stowage::c {
namespace {

bool isWordLetter(char letter) {
    return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_';
}

// Reads a number from the start of `text`, from at most `mostDigits` digits, and removes those.
std::optional<std::uint64_t> takeDigits(std::string_view& text, int base, std::size_t mostDigits = SIZE_MAX) {
    std::uint64_t value = 0;
    const std::string_view digits = text.substr(0, mostDigits);
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value, base);
    if (error != std::errc()) return std::nullopt;
    text.remove_prefix(end - text.data());
    return value;
}

// `text` begins just after a backslash.
char takeEscape(std::string_view& text) {
    constexpr std::string_view letters = "abfnrtv";
    constexpr std::string_view meanings = "\a\b\f\n\r\t\v";
    if (const auto octal = takeDigits(text, 8, 3)) return static_cast<char>(*octal);
    const char letter = text.front();
    text.remove_prefix(1);
    if (letter == 'x') return static_cast<char>(takeDigits(text, 16).value_or(0));
    const std::size_t known = letters.find(letter);
    return known == std::string_view::npos ? letter : meanings[known];
}

}  // namespace

void Tokenizer::skipBlanks() {
    for (;;) {
        m_rest.remove_prefix(std::min(m_rest.find_first_not_of(" \t\r\n\f\v\\"), m_rest.size()));
        if (!m_rest.starts_with("//") && !m_rest.starts_with("/*")) return;
        const std::size_t end = m_rest[1] == '/' ? m_rest.find_first_of("\r\n") : m_rest.find("*/", 2);
        m_rest.remove_prefix(end == std::string_view::npos ? m_rest.size() : end + (m_rest[1] == '/' ? 1 : 2));
    }
}

Token Tokenizer::take(Token::Kind kind, std::size_t length) {
    const Token token{kind, m_rest.substr(0, length)};
    m_rest.remove_prefix(token.text.size());
    return token;
}

Token Tokenizer::next() {
    skipBlanks();
    if (m_rest.empty()) return {Token::Kind::End, m_rest};
    const char first = m_rest.front();
    if (isWordLetter(first)) {
        const auto length = static_cast<std::size_t>(std::ranges::find_if_not(m_rest, isWordLetter) - m_rest.begin());
        return take(first >= '0' && first <= '9' ? Token::Kind::Number : Token::Kind::Name, length);
    }
    if (first != '"' && first != '\'') return take(Token::Kind::Punctuation, 1);
    std::size_t end = 1;
    while (end < m_rest.size() && m_rest[end] != first && m_rest[end] != '\n') end += m_rest[end] == '\\' ? 2 : 1;
    if (end >= m_rest.size() || m_rest[end] != first) return take(Token::Kind::Punctuation, 1);
    return take(first == '"' ? Token::Kind::String : Token::Kind::Character, end + 1);
}

std::optional<std::uint64_t> valueOf(const Token& token) {
    if (token.kind == Token::Kind::Character) {
        const std::string bytes = unescaped(token);
        return bytes.size() == 1 ? std::optional<std::uint64_t>(static_cast<unsigned char>(bytes.front()))
                                 : std::nullopt;
    }
    if (token.kind != Token::Kind::Number) return std::nullopt;
    std::string_view digits = token.text;
    int base = digits.starts_with('0') ? 8 : 10;
    if (digits.starts_with("0x") || digits.starts_with("0X")) base = 16;
    if (digits.starts_with("0b") || digits.starts_with("0B")) base = 2;
    if (base == 16 || base == 2) digits.remove_prefix(2);
    const auto value = takeDigits(digits, base);
    return digits.find_first_not_of("uUlL") == std::string_view::npos ? value : std::nullopt;
}

std::string unescaped(const Token& literal) {
    std::string bytes;
    for (std::string_view rest = literal.text.substr(1, literal.text.size() - 2); !rest.empty();) {
        const char letter = rest.front();
        rest.remove_prefix(1);
        if (letter == '\\' && rest.starts_with('\n')) {
            rest.remove_prefix(1);
        } else {
            bytes += letter == '\\' && !rest.empty() ? takeEscape(rest) : letter;
        }
    }
    return bytes;
}

}  // namespace stowage::c
