#include "core/io/trace/lenient_json.h"

#include "core/io/encoding.h"
#include "core/io/reader.h"

#include <nlohmann/json.hpp>

namespace stowage::trace {
namespace {

// No string is longer than this, and no token is searched for further ahead.
constexpr std::size_t maxTokenBytes = 64 << 20;

bool isJsonSpace(char letter) {
    return letter == ' ' || letter == '\n' || letter == '\r' || letter == '\t';
}

}  // namespace

LenientJson::LenientJson(std::string_view bytes) : m_file(bytes) {}

bool LenientJson::loadChunk() {
    if (m_buffer.size() - m_position > maxTokenBytes) reject("a value is beyond the limit of 64 MiB");
    const std::string_view chunk = orReject(m_file.next());
    m_buffer += chunk;
    return !chunk.empty();
}

// Every container is closed before the file ends, so the end of the file is an error wherever a byte is needed.
inline char LenientJson::at(std::size_t position) {
    while (position >= m_buffer.size()) {
        if (loadChunk()) continue;
        m_position = m_buffer.size();
        reject("the JSON ends too soon; is the file cut off?");
    }
    return m_buffer[position];
}

inline std::size_t LenientJson::skipSpace(std::size_t position) {
    while (isJsonSpace(at(position))) ++position;
    return position;
}

inline std::size_t LenientJson::findQuote(std::size_t position) {
    while (at(position) != '"') position = std::min(m_buffer.find('"', position), m_buffer.size());
    return position;
}

void LenientJson::discardWhatIsRead() {
    m_discardedLines = line() - 1;
    m_buffer.erase(0, std::exchange(m_position, 0));
}

std::size_t LenientJson::line() const {
    const std::string_view read(m_buffer.data(), m_position);
    return m_discardedLines + static_cast<std::size_t>(std::ranges::count(read, '\n')) + 1;
}

LenientJson::Token LenientJson::next() {
    if (!std::exchange(m_started, true)) {
        if (at(0) == utf8Mark[0] && at(2) == utf8Mark[2]) m_position = utf8Mark.size();
    } else if (m_open.empty()) {
        checkEndOfFile();
        return Token::EndOfFile;
    }
    if (m_position > m_buffer.size() / 2 && m_position > 1 << 14) discardWhatIsRead();

    const bool isMember = std::exchange(m_afterKey, false);
    m_position = skipSpace(m_position);
    while (!isMember && at(m_position) == ',') m_position = skipSpace(m_position + 1);
    const char letter = at(m_position);
    if (!isMember && (letter == '}' || letter == ']')) return close(letter);
    if (!isMember && m_open.ends_with('{')) return readKey();
    if (letter == '{' || letter == '[') return open(letter);
    if (letter == '"') {
        readString(isMember ? Place::Member : Place::Element);
    } else {
        readWord();
    }
    return Token::Scalar;
}

// A second trace behind the first would otherwise be dropped without a word.
void LenientJson::checkEndOfFile() {
    do {
        while (m_position < m_buffer.size() && isJsonSpace(m_buffer[m_position])) ++m_position;
        if (m_position < m_buffer.size()) reject("not valid JSON: something follows the end of the trace");
        discardWhatIsRead();
    } while (loadChunk());
}

LenientJson::Token LenientJson::open(char bracket) {
    if (std::cmp_greater_equal(depth(), maxNesting)) reject("it is nested beyond the limit of {} levels", maxNesting);
    m_open += bracket;
    ++m_position;
    return bracket == '{' ? Token::BeginObject : Token::BeginArray;
}

LenientJson::Token LenientJson::close(char bracket) {
    if (!m_open.ends_with(bracket == '}' ? '{' : '[')) reject("not valid JSON: this '{}' closes nothing", bracket);
    m_open.pop_back();
    ++m_position;
    return Token::End;
}

LenientJson::Token LenientJson::readKey() {
    if (at(m_position) != '"') reject("not valid JSON: the name of a member is needed here, in quotes");
    readString(Place::Key);
    m_position = skipSpace(m_position) + 1;  // readString has already loaded the colon, so m_text stays valid.
    m_afterKey = true;
    m_isName = m_text == "name";
    return Token::Key;
}

void LenientJson::readString(Place place) {
    const std::size_t begin = m_position + 1;
    std::size_t end = findQuote(begin);
    for (bool mayBeName = m_isName && place == Place::Member; !endsString(end, place); end = findQuote(end + 1)) {
        if (isEscaped(end) || !std::exchange(mayBeName, false)) continue;
        if (const auto endOfName = endOfEventName(end)) {
            end = *endOfName;
            break;
        }
    }
    m_text = {m_buffer.data() + begin, end - begin};
    m_position = end + 1;
}

void LenientJson::readWord() {
    const auto endsWord = [](char letter) { return letter == ',' || letter == '}' || letter == ']' || letter == '\n'; };
    std::size_t end = m_position;
    for (; !endsWord(at(end)); ++end) {
        if (at(end) == '"' || at(end) == '{') reject("not valid JSON: a comma or a quote is missing");
    }
    m_text = {m_buffer.data() + m_position, end - m_position};
    while (!m_text.empty() && isJsonSpace(m_text.back())) m_text.remove_suffix(1);
    if (m_text == "null") m_text = {};
    m_position = end;
}

bool LenientJson::isEscaped(std::size_t quote) const {
    std::size_t backslashes = 0;
    while (m_buffer[quote - backslashes - 1] == '\\') ++backslashes;
    return backslashes % 2 == 1;
}

// A quote ends a string only if what follows it could follow a string in that place.
bool LenientJson::endsString(std::size_t quote, Place place) {
    const std::size_t after = skipSpace(quote + 1);
    const char letter = at(after);
    const auto endsLine = [this](std::size_t position) { return at(position) == '\n' || at(position) == '\r'; };
    const bool isLastOnLine = endsLine(quote + 1) || (at(quote + 1) == ',' && endsLine(quote + 2));
    // A Windows path can end in a backslash.
    if (isEscaped(quote)) {
        const bool precedesPid = letter == ',' && isKeyAt(skipSpace(after + 1), "pid");
        return place != Place::Key && (isLastOnLine || precedesPid);
    }
    if (place == Place::Key) return letter == ':';
    if (letter == '}' || letter == ']') {
        const bool closesContainer = (letter == '}') == (place == Place::Member);
        return closesContainer && (depth() == 1 || at(skipSpace(after + 1)) != '"' || endsLine(after + 1));
    }
    if (letter != ',') return isLastOnLine && isKeyAt(after);
    const std::size_t following = skipSpace(after + 1);
    return place == Place::Element || at(following) == '}' || isKeyAt(following);
}

// Any key counts if `name` is empty.
bool LenientJson::isKeyAt(std::size_t position, std::string_view name) {
    if (at(position) != '"') return false;
    std::size_t end = findQuote(position + 1);
    while (isEscaped(end)) end = findQuote(end + 1);
    const bool isNamed = name.empty() || std::string_view(m_buffer).substr(position + 1, end - position - 1) == name;
    return isNamed && at(skipSpace(end + 1)) == ':';
}

// A name can hold anything, even JSON. The profiler writes "pid" right after it, on the same line and before "ts".
std::optional<std::size_t> LenientJson::endOfEventName(std::size_t from) {
    constexpr std::size_t longestName = 1 << 14;
    for (std::size_t position = from; position < from + longestName && at(position) != '\n'; ++position) {
        if (at(position) != '"' || at(position + 1) != ',') continue;
        const std::size_t following = skipSpace(position + 2);
        if (isKeyAt(following, "pid")) return position;
        if (isKeyAt(following, "ts")) break;
    }
    return std::nullopt;
}

std::string LenientJson::text() const {
    if (m_text.find('\\') == std::string_view::npos) return std::string(m_text);
    const auto parsed = nlohmann::json::parse(fmt::format("\"{}\"", m_text), nullptr, false);
    if (!parsed.is_string()) return std::string(m_text);
    // In a Windows path such as torch\nn\functional.py, what look like escapes are not.
    const auto& unescaped = parsed.get_ref<const std::string&>();
    const bool isPath = m_text.find(".py") != std::string_view::npos;
    return isPath && unescaped.find_first_of("\b\f\n\r\t") != std::string::npos ? std::string(m_text) : unescaped;
}

}  // namespace stowage::trace
