#include "core/io/trace/chrome_events.h"

#include "core/io/trace/lenient_json.h"

#include <fmt/format.h>

#include <charconv>
#include <cmath>

namespace stowage::trace {
namespace {

template <class Number>
std::optional<Number> parsed(std::string_view text) {
    Number number{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    return error == std::errc() && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

[[noreturn]] void rejectField(const ChromeEvent& event, ChromeEvent::Field field) {
    if (!event.has(field)) reject("'{}' is missing", ChromeEvent::keys[field]);
    reject("{}: {} is not a number that can stand there", ChromeEvent::keys[field], inQuotes(event.fields[field]));
}

using Token = LenientJson::Token;

// The events are the outermost list, or the list under "traceEvents".
class EventParser {
public:
    EventParser(LenientJson& json, ReadProgress progress, const ChromeEventVisitor& visit)
        : m_json(json), m_progress(progress), m_visit(visit) {}

    void parse() {
        if (m_json.next() == Token::BeginArray) readEvents();
        while (m_json.next() == Token::Key) {
            const bool holdsEvents = m_json.rawText() == "traceEvents";
            const Token value = m_json.next();
            holdsEvents&& value == Token::BeginArray ? readEvents() : skip(value);
        }
        m_json.next();  // This rejects anything that follows the trace.
    }

private:
    // Passes over the rest of a value, given its first token.
    void skip(Token first) {
        if (first == Token::Scalar) return;
        for (const std::size_t inside = m_json.depth(); m_json.depth() >= inside; m_json.next())
            m_progress.tick(m_json.consumed());
    }

    void readEvents() {
        for (Token token = m_json.next(); token != Token::End; token = m_json.next()) {
            m_progress.tick(m_json.consumed());
            if (token != Token::BeginObject) {
                skip(token);
                continue;
            }
            for (std::string& field : m_event.fields) field.clear();
            readFields(0, ChromeEvent::firstArgument);
            m_visit(m_event);
        }
    }

    // Reads an object, of whose members the fields from `first` up to `end` are kept.
    void readFields(std::size_t first, std::size_t end) {
        const auto keys = std::span(ChromeEvent::keys).subspan(first, end - first);
        while (m_json.next() == Token::Key) {
            const auto key = std::ranges::find(keys, m_json.rawText());
            const bool holdsArguments = first == 0 && m_json.rawText() == "args";
            const Token value = m_json.next();
            if (holdsArguments && value == Token::BeginObject) {
                readFields(ChromeEvent::firstArgument, ChromeEvent::FieldCount);
            } else if (key != keys.end() && value == Token::Scalar) {
                m_event.fields[first + static_cast<std::size_t>(key - keys.begin())] = m_json.text();
            } else {
                skip(value);
            }
        }
    }

    LenientJson& m_json;
    ReadProgress m_progress;
    const ChromeEventVisitor& m_visit;
    ChromeEvent m_event;
};

}  // namespace

double ChromeEvent::real(Field field) const {
    const auto number = parsed<double>(fields[field]);
    if (!number || !(std::abs(*number) < 1e20)) rejectField(*this, field);
    return *number;
}

std::int64_t ChromeEvent::integer(Field field) const {
    const std::string_view text = fields[field];
    const auto number = parsed<std::int64_t>(text.substr(0, text.ends_with(".0") ? text.size() - 2 : text.size()));
    if (!number || *number <= -maxBytes || *number >= maxBytes) rejectField(*this, field);
    return *number;
}

// The profiler writes addresses as signed numbers.
std::uint64_t ChromeEvent::address() const {
    if (const auto number = parsed<std::uint64_t>(fields[Address])) return *number;
    if (const auto number = parsed<std::int64_t>(fields[Address])) return static_cast<std::uint64_t>(*number);
    rejectField(*this, Address);
}

void forEachChromeEvent(std::string_view bytes, ReadProgress progress, const ChromeEventVisitor& visit) {
    orReject(checkUnpackedSize(bytes, progress.stopToken()));
    LenientJson json(bytes);
    atPlace([&] { return fmt::format("line {}", json.line()); }, [&] { EventParser(json, progress, visit).parse(); });
}

}  // namespace stowage::trace
