#include "core/io/json/json_stream.h"

#include <set>

namespace stowage {
namespace {

// The parser does not tell its handler where it is, so it reads through an iterator that leaves a mark.
struct MarkingIterator {
    using iterator_category = std::input_iterator_tag;
    using value_type = char;
    using difference_type = std::ptrdiff_t;
    using pointer = const char*;
    using reference = const char&;

    const char* at;
    const char** mark;

    reference operator*() const { return *at; }
    MarkingIterator& operator++() {
        *mark = at++;
        return *this;
    }
    bool operator==(const MarkingIterator& other) const { return at == other.at; }
};

// Reduces the library's events to four, limits nesting and words syntax errors.
class Parser : public nlohmann::json_sax<Json> {
public:
    explicit Parser(std::string_view text) : m_text(text), m_mark(std::to_address(text.begin())) {}

    void run() {
        const MarkingIterator begin{std::to_address(m_text.begin()), &m_mark};
        const MarkingIterator end{std::to_address(m_text.end()), &m_mark};
        atPlace([&] { return fmt::format("line {}", std::count(begin.at, m_blamed ? m_blamed : m_mark, '\n') + 1); },
                [&] { Json::sax_parse(begin, end, this); });
    }

    bool null() final { return onScalar(nullptr); }
    bool boolean(bool value) final { return onScalar(value); }
    bool number_integer(number_integer_t value) final { return onScalar(value); }
    bool number_unsigned(number_unsigned_t value) final { return onScalar(value); }
    bool number_float(number_float_t value, const string_t& /*text*/) final { return onScalar(value); }
    bool string(string_t& value) final { return onScalar(value); }
    bool binary(binary_t& /*value*/) final { return false; }
    bool start_object(std::size_t /*size*/) final { return open(Json::value_t::object); }
    bool start_array(std::size_t /*size*/) final { return open(Json::value_t::array); }
    bool end_object() final { return close(); }
    bool end_array() final { return close(); }

    bool key(string_t& name) final {
        m_key = name;
        return true;
    }

    bool parse_error(std::size_t position, const std::string& /*token*/, const Json::exception& error) final {
        m_blamed = nullptr;
        if (position > m_text.size()) reject("the JSON ends too soon; is the file cut off?");
        const std::size_t lineStart = m_text.rfind('\n', m_mark - m_text.data()) + 1;
        reject("column {}: not valid JSON: {}", std::max(position, lineStart) - lineStart,
               causeOfJsonError(error.what()));
    }

protected:
    // Each may return false to stop. During all three, depth() counts the containers around the value.
    virtual bool onScalar(Json value) = 0;
    virtual bool onOpen(Json::value_t kind) = 0;
    virtual bool onClose() = 0;

    int depth() const { return m_depth; }
    const std::string& currentKey() const { return m_key; }
    std::size_t position() const { return static_cast<std::size_t>(m_mark - m_text.data()); }

    // Until the next call, rejections are reported at the present place rather than where they arise.
    void blameHere() { m_blamed = m_mark; }

private:
    bool open(Json::value_t kind) {
        // A level of nesting in a graph takes up to four in JSON: the list of ops, an op, its branches and a branch.
        if (m_depth >= 4 * maxNesting + 8) reject("it is nested beyond the limit of {} levels", maxNesting);
        const bool goOn = onOpen(kind);
        ++m_depth;
        return goOn;
    }

    bool close() {
        --m_depth;
        return onClose();
    }

    std::string_view m_text;
    const char* m_mark;
    const char* m_blamed = nullptr;
    std::string m_key;
    int m_depth = 0;
};

// A quick look at the brackets, so that a list beyond the limit is refused before any of it takes memory.
void refuseOverlongLists(std::string_view text) {
    if (text.size() < 3 * maxTensors) return;
    std::size_t records = 0;
    std::ptrdiff_t depth = 0;
    bool inString = false;
    for (const char *at = text.data(), *end = at + text.size(); at < end; ++at) {
        if (*at == '"') inString = !inString;
        if (inString) {
            at += *at == '\\' && at + 1 < end ? 1 : 0;
        } else if (*at == '{' || *at == '[') {
            if (++depth == 2) records = 0;
            if (depth == 3 && ++records > maxTensors)
                reject("a list is too long: the limit is {}", counted(maxTensors, "tensor"));
        } else if (*at == '}' || *at == ']') {
            --depth;
        }
    }
}

class HeaderParser final : public Parser {
public:
    using Parser::Parser;

    JsonHeader header;

private:
    bool onScalar(Json value) override {
        if (depth() != 1) return true;
        if (currentKey() == "format") {
            header.format = std::move(value);
        } else if (currentKey() == "version") {
            header.version = std::move(value);
        }
        return !header.format || !header.version;
    }
    bool onOpen(Json::value_t /*kind*/) override { return true; }
    bool onClose() override { return true; }
};

class RecordParser final : public Parser {
public:
    RecordParser(std::string_view text, const JsonHandlers& handlers, const ReadContext& context)
        : Parser(text), m_handlers(handlers), m_progress(context, text.size()) {}

    std::vector<std::string> lists;

private:
    enum Depth : std::uint8_t { Root, Member, Record };

    bool onScalar(Json value) override {
        place(std::move(value));
        if (depth() == Member) finishMember();
        return true;
    }

    bool onOpen(Json::value_t kind) override {
        if (depth() == Root) return true;
        if (depth() == Member && kind == Json::value_t::array && m_handlers.records.contains(currentKey())) {
            startMember();
            lists.push_back(currentKey());
            m_recordHandler = &m_handlers.records.find(currentKey())->second;
        } else if (m_recordHandler && depth() == Record && kind == Json::value_t::object) {
            blameHere();
            m_fields.clear();
        } else {
            m_containers.push_back(&place(kind));
        }
        return true;
    }

    bool onClose() override {
        if (!m_containers.empty()) {
            m_containers.pop_back();
            if (depth() == Member) finishMember();
        } else if (depth() == Record) {
            finishRecord();
        } else {
            m_recordHandler = nullptr;
        }
        return true;
    }

    Json& place(Json value) {
        if (!m_containers.empty()) {
            Json& container = *m_containers.back();
            if (container.is_array()) return container.emplace_back(std::move(value));
            return container.get_ref<Json::object_t&>().emplace_back(currentKey(), std::move(value)).second;
        }
        if (depth() == Record) {
            blameHere();
            reject("each entry of '{}' must be an object, {{…}}", lists.back());
        }
        if (depth() == Member) {
            startMember();
            if (m_handlers.records.contains(currentKey()) && !value.is_null())
                reject("'{}' must be a list, […]", currentKey());
        }
        return m_fields.emplace_back(currentKey(), std::move(value)).value;
    }

    void startMember() {
        blameHere();
        m_fields.clear();
        if (!m_memberNames.insert(currentKey()).second) reject("{} is given twice", inQuotes(currentKey()));
    }

    void finishMember() {
        if (!m_handlers.records.contains(m_fields.back().key)) m_handlers.member(m_fields.back());
    }

    void finishRecord() {
        m_keys.clear();
        for (const JsonField& field : m_fields) m_keys.emplace_back(field.key);
        std::ranges::sort(m_keys);
        if (const auto twice = std::ranges::adjacent_find(m_keys); twice != m_keys.end())
            reject("{} is given twice in one entry of '{}'", inQuotes(*twice), lists.back());
        m_progress.tick(position());
        (*m_recordHandler)(m_fields);
    }

    const JsonHandlers& m_handlers;
    ReadProgress m_progress;
    const std::function<void(JsonRecord)>* m_recordHandler = nullptr;  // Set inside a list of records.
    std::vector<JsonField> m_fields;
    std::vector<Json*> m_containers;  // Those still open inside the last field.
    std::vector<std::string_view> m_keys;
    std::set<std::string> m_memberNames;
};

}  // namespace

std::vector<std::string> streamJson(std::string_view text, const JsonHandlers& handlers, const ReadContext& context) {
    refuseOverlongLists(text);
    RecordParser parser(text, handlers, context);
    parser.run();
    return parser.lists;
}

JsonHeader readJsonHeader(std::string_view text) {
    HeaderParser parser(text);
    parser.run();
    return parser.header;
}

}  // namespace stowage
