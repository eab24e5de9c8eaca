#pragma once

#include <cstdint>
#include <optional>
#include <string>

// Just enough of C's lexical rules to find the arrays in a source file.
namespace stowage::c {

struct Token {
    enum class Kind : std::uint8_t { End, Name, Number, Character, String, Punctuation };

    Kind kind = Kind::End;
    std::string_view text;  // A part of the source, with the quotes of a literal.

    bool is(char punctuation) const { return kind == Kind::Punctuation && text.front() == punctuation; }
};

// Passes over white space and comments. A preprocessor line gives its tokens like any other.
class Tokenizer {
public:
    explicit Tokenizer(std::string_view source) : m_rest(source) {}

    Token next();
    Token peek() const { return Tokenizer(*this).next(); }

private:
    void skipBlanks();
    Token take(Token::Kind kind, std::size_t length);

    std::string_view m_rest;
};

// Reads an integer literal in any base, or a character literal.
std::optional<std::uint64_t> valueOf(const Token& token);

// Returns the bytes of a string or character literal.
std::string unescaped(const Token& literal);

}  // namespace stowage::c
