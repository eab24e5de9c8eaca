#pragma once

#include <cstdint>
#include <string_view>
#include <variant>

namespace stowage {

// Parses JSON into calls of its virtual functions, so that no tree of a whole file is built. It limits the nesting,
// words syntax errors, and adds the line to every ReadError, including those that a subclass throws.
class JsonParser {
public:
    virtual ~JsonParser() = default;

    void parseText(std::string_view text);

protected:
    enum class Container : std::uint8_t { Object, Array };
    using Scalar = std::variant<std::nullptr_t, bool, std::int64_t, std::uint64_t, double, std::string_view>;

    // Returning false ends the parse.
    virtual bool onScalar(const Scalar& value) = 0;
    virtual void onKey(std::string_view key) = 0;
    virtual void onOpen(Container /*container*/) {}
    virtual void onClose(Container /*container*/) {}

    // Counts the containers around the current value, or around the container that is being opened or closed.
    int depth() const { return m_depth; }

    // After pinErrorLine, errors name the current line even when they arise later.
    std::size_t position() const { return static_cast<std::size_t>(lastRead() - m_text.data()); }
    void pinErrorLine() { m_pinned = lastRead(); }

private:
    struct Iterator;
    struct SaxHandler;

    bool isAtEnd() const { return m_next == m_text.data() + m_text.size(); }
    const char* lastRead() const { return m_next == m_text.data() ? m_next : m_next - 1; }
    std::size_t errorLine() const;
    [[noreturn]] void rejectSyntax(std::size_t position, std::string_view libraryMessage);

    std::string_view m_text;
    const char* m_next = nullptr;
    const char* m_pinned = nullptr;
    int m_depth = 0;
};

}  // namespace stowage
