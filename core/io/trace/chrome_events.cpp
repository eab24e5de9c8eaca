#include "core/io/trace/chrome_events.h"

#include "core/io/encoding.h"

#include <nlohmann/json.hpp>

#include <charconv>

namespace stowage::trace {
namespace {

using Json = nlohmann::json;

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

// The text, a letter at a time.
class Letters {
public:
    struct Iterator {
        using iterator_category = std::input_iterator_tag;
        using value_type = char;
        using difference_type = std::ptrdiff_t;
        using pointer = const char*;
        using reference = const char&;

        Letters* letters = nullptr;

        reference operator*() const { return letters->m_piece[letters->m_next]; }
        Iterator& operator++() {
            ++letters->m_next;
            return *this;
        }
        // Only ever compared with the end.
        bool operator==(const Iterator& /*end*/) const { return letters->isAtEnd(); }
    };

    explicit Letters(std::string_view bytes) : m_unpacker(bytes) {}

    bool isAtEnd() {
        if (m_next < m_piece.size()) return false;
        m_linesBefore = line() - 1;
        m_next = 0;
        m_piece = {};
        m_piece = orReject(m_unpacker.next());
        return m_piece.empty();
    }

    std::size_t line() const { return m_linesBefore + std::ranges::count(m_piece.substr(0, m_next), '\n') + 1; }
    std::size_t consumed() const { return m_unpacker.consumed(); }

private:
    Unpacker m_unpacker;
    std::string_view m_piece;
    std::size_t m_next = 0;
    std::size_t m_linesBefore = 0;
};

// The events are the outermost list, or that under "traceEvents".
class EventParser final : public nlohmann::json_sax<Json> {
public:
    EventParser(Letters& letters, ReadProgress& progress, const std::function<void(const ChromeEvent&)>& visit)
        : m_letters(letters), m_progress(progress), m_visit(visit) {}

    bool null() override { return true; }
    bool boolean(bool /*value*/) override { return true; }
    bool binary(binary_t& /*value*/) override { return true; }
    bool number_integer(number_integer_t value) override { return !m_field || store(fmt::format_int(value).c_str()); }
    bool number_unsigned(number_unsigned_t value) override { return !m_field || store(fmt::format_int(value).c_str()); }
    bool number_float(number_float_t /*value*/, const string_t& text) override { return !m_field || store(text); }
    bool string(string_t& value) override { return !m_field || store(value); }

    bool key(string_t& name) override {
        m_field = nullptr;
        if (m_depth == 1) m_inEvents = name == "traceEvents";
        if (levelInEvents() == 1) m_inArguments = name == "args";
        if (levelInEvents() != 1 && (levelInEvents() != 2 || !m_inArguments)) return true;
        const auto field = std::ranges::find(ChromeEvent::keys, name) - ChromeEvent::keys.begin();
        if (field < ChromeEvent::FieldCount && (field >= ChromeEvent::firstArgument) == (levelInEvents() == 2))
            m_field = &m_event.fields[field];
        return true;
    }

    bool start_array(std::size_t /*size*/) override {
        if (m_depth == 0) {
            m_inEvents = true;
            m_listDepth = 1;
        }
        return open();
    }
    bool start_object(std::size_t /*size*/) override { return open(); }
    bool end_array() override { return close(); }

    bool end_object() override {
        if (levelInEvents() == 1) {
            m_progress.tick(m_letters.consumed());
            m_visit(m_event);
            for (std::string& field : m_event.fields) field.clear();
        }
        return close();
    }

    bool parse_error(std::size_t /*position*/, const std::string& /*token*/, const Json::exception& error) override {
        if (m_letters.isAtEnd()) reject("the JSON ends too soon; is the file cut off?");
        reject("not valid JSON: {}", causeOfJsonError(error.what()));
    }

private:
    // 1 directly inside an event.
    int levelInEvents() const { return m_inEvents ? m_depth - m_listDepth : 0; }

    bool store(std::string_view text) {
        *m_field = text;
        return true;
    }

    bool open() {
        m_field = nullptr;
        if (++m_depth > maxNesting) reject("it is nested beyond the limit of {} levels", maxNesting);
        return true;
    }

    bool close() {
        m_field = nullptr;
        --m_depth;
        return true;
    }

    Letters& m_letters;
    ReadProgress& m_progress;
    const std::function<void(const ChromeEvent&)>& m_visit;
    ChromeEvent m_event;
    std::string* m_field = nullptr;  // Where the next scalar goes.
    int m_depth = 0;
    int m_listDepth = 2;
    bool m_inEvents = false;
    bool m_inArguments = false;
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

void forEachChromeEvent(std::string_view bytes, ReadProgress progress,
                        const std::function<void(const ChromeEvent&)>& visit) {
    Letters letters(bytes);
    EventParser parser(letters, progress, visit);
    atPlace([&] { return fmt::format("line {}", letters.line()); },
            [&] { Json::sax_parse(Letters::Iterator{&letters}, Letters::Iterator{}, &parser); });
}

}  // namespace stowage::trace
