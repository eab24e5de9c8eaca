#include "core/io/trace/chrome_events.h"

#include "core/io/json/json_parser.h"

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

// The events are the outermost list, or the list under "traceEvents".
class EventParser final : public JsonParser {
public:
    EventParser(const ChunkReader& file, ReadProgress progress, const ChromeEventVisitor& visit)
        : m_file(file), m_progress(progress), m_visit(visit) {}

private:
    enum Level : std::uint8_t { InList, InEvent, InArguments };

    bool isAt(Level level) const { return m_inEvents && depth() - m_listDepth == level; }

    void onKey(std::string_view key) override {
        m_field = nullptr;
        if (depth() == 1) m_inEvents = key == "traceEvents";
        if (isAt(InEvent)) m_underArgs = key == "args";
        const bool isArgument = isAt(InArguments) && m_underArgs;
        if (!isAt(InEvent) && !isArgument) return;
        const std::size_t end = isArgument ? ChromeEvent::FieldCount : ChromeEvent::firstArgument;
        for (std::size_t field = isArgument ? ChromeEvent::firstArgument : 0; field < end && !m_field; ++field) {
            if (ChromeEvent::keys[field] == key) m_field = &m_event.fields[field];
        }
    }

    bool onScalar(const Scalar& value, std::string_view text) override {
        if (!m_field || std::holds_alternative<std::nullptr_t>(value) || std::holds_alternative<bool>(value))
            return true;
        if (const auto* negative = std::get_if<std::int64_t>(&value)) {
            *m_field = fmt::format_int(*negative).c_str();
        } else if (const auto* positive = std::get_if<std::uint64_t>(&value)) {
            *m_field = fmt::format_int(*positive).c_str();
        } else {
            *m_field = text;
        }
        return true;
    }

    void onOpen(Container container) override {
        m_field = nullptr;
        if (depth() > 0 || container != Container::Array) return;
        m_inEvents = true;
        m_listDepth = 1;
    }

    void onClose(Container container) override {
        m_field = nullptr;
        if (container != Container::Object || !isAt(InList)) return;
        m_progress.tick(m_file.consumed());
        m_visit(m_event);
        for (std::string& field : m_event.fields) field.clear();
    }

    const ChunkReader& m_file;
    ReadProgress m_progress;
    const ChromeEventVisitor& m_visit;
    ChromeEvent m_event;
    std::string* m_field = nullptr;  // The field that receives the next scalar.
    int m_listDepth = 2;
    bool m_inEvents = false;
    bool m_underArgs = false;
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
    ChunkReader file(bytes);
    EventParser(file, progress, visit).parseChunks(file);
}

}  // namespace stowage::trace
