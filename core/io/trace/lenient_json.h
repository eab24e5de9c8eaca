#pragma once

#include "core/io/gzip.h"

#include <optional>

namespace stowage::trace {

// Splits JSON into tokens, one chunk of the file at a time. PyTorch's profiler prints its traces without escaping
// anything, so no JSON library reads them all. Valid JSON is read as usual, and these faults are accepted:
//  - quotes, backslashes, control characters and stray bytes in a string;
//  - bare words such as nan, inf and N/A, and members without a value;
//  - commas that are missing or spare.
// Brackets must still match, so that a fault cannot hide the events that follow it.
class LenientJson {
public:
    enum class Token : std::uint8_t { BeginObject, BeginArray, End, Key, Scalar, EndOfFile };

    explicit LenientJson(std::string_view bytes);

    Token next();

    // These two describe the last key or scalar, and are valid until the next call of `next`. A null has no text.
    std::string_view rawText() const { return m_text; }
    std::string text() const;

    // Counts the containers that are open after the last token.
    std::size_t depth() const { return m_open.size(); }
    std::size_t line() const;
    std::size_t consumed() const { return m_file.consumed(); }

private:
    enum class Place : std::uint8_t { Key, Member, Element };

    bool loadChunk();
    char at(std::size_t position);
    std::size_t skipSpace(std::size_t position);
    std::size_t findQuote(std::size_t position);
    void discardWhatIsRead();

    void checkEndOfFile();
    Token open(char bracket);
    Token close(char bracket);
    Token readKey();
    void readString(Place place);
    void readWord();
    bool isEscaped(std::size_t quote) const;
    bool endsString(std::size_t quote, Place place);
    bool isKeyAt(std::size_t position, std::string_view name = {});
    std::optional<std::size_t> endOfEventName(std::size_t from);

    ChunkReader m_file;
    std::string m_buffer;
    std::size_t m_position = 0;
    std::size_t m_discardedLines = 0;
    std::string m_open;  // The opening bracket of each open container.
    std::string_view m_text;
    bool m_afterKey = false;
    bool m_isName = false;  // The last key was "name".
    bool m_started = false;
};

}  // namespace stowage::trace
