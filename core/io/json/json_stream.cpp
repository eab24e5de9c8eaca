#include "core/io/json/json_stream.h"

#include "core/io/json/json_parser.h"

#include <array>
#include <set>

namespace stowage {
namespace {

template <class Scalar>
Json toJson(const Scalar& scalar) {
    return std::visit([](auto value) { return Json(value); }, scalar);
}

// Counts brackets without parsing, so that a list beyond the limit is refused before any of it takes memory.
class ListCounter {
public:
    void scan(std::string_view text) {
        const char* end = text.data() + text.size();
        for (const char* at = text.data(); at < end; ++at) {
            if (*at == '"') {
                at = skipString(at + 1, end);
            } else if (*at == '{' || *at == '[') {
                if (m_depth == deepest) return;  // The parser refuses this.
                open(*at == '[');
            } else if ((*at == '}' || *at == ']') && m_depth > 0) {
                m_innermost = m_counts[--m_depth];
            }
        }
    }

private:
    static constexpr std::size_t deepest = 8 * std::size_t{maxNesting};

    struct Count {
        const char* noun = nullptr;
        std::size_t most = 0;
        std::size_t found = 0;
    };

    // Returns the position of the closing quotation mark, or of the last character.
    const char* skipString(const char* start, const char* end) {
        const char* at = start;
        while (at < end && *at != '"') at += *at == '\\' && at + 1 < end ? 2 : 1;
        m_lastString = std::string_view(start, at);
        return std::min(at, end - 1);
    }

    // A loop's or a choice's lists count towards the document's.
    Count* countForList() {
        if (m_lastString == "ops") return &m_ops;
        if (m_lastString == "tensors") return &m_tensors;
        if (m_depth != 1) return nullptr;
        m_others.found = 0;
        return &m_others;
    }

    void open(bool isList) {
        if (m_innermost && ++m_innermost->found > m_innermost->most)
            reject("a list is too long: the limit is {}", counted(m_innermost->most, m_innermost->noun));
        m_counts[m_depth] = m_innermost;
        m_innermost = isList ? countForList() : nullptr;
        ++m_depth;
    }

    Count m_tensors{"tensor", maxTensors};
    Count m_ops{"op", maxOps};
    Count m_others{"record", maxTensors};
    Count* m_innermost = nullptr;            // Counts the entries of the open container, or is null.
    std::array<Count*, deepest> m_counts{};  // Holds the same for each container around that one.
    std::size_t m_depth = 0;
    std::string_view m_lastString;
};

class HeaderParser final : public JsonParser {
public:
    JsonHeader header;

private:
    void onKey(std::string_view key) override { m_key = key; }

    bool onScalar(const Scalar& value) override {
        if (depth() != 1) return true;
        if (m_key == "format") header.format = toJson(value);
        if (m_key == "version") header.version = toJson(value);
        return !header.format || !header.version;
    }

    std::string m_key;
};

class RecordParser final : public JsonParser {
public:
    RecordParser(const JsonHandlers& handlers, ReadProgress progress) : m_handlers(handlers), m_progress(progress) {}

    std::vector<std::string> lists;

private:
    enum Depth : std::uint8_t { Root, Member, Record };

    void onKey(std::string_view key) override { m_key = key; }

    bool onScalar(const Scalar& value) override {
        store(toJson(value));
        if (depth() == Member) finishMember();
        return true;
    }

    void onOpen(Container container) override {
        if (depth() == Root) return;
        const bool isArray = container == Container::Array;
        if (depth() == Member && isArray && m_handlers.records.contains(m_key)) {
            startMember();
            lists.push_back(m_key);
            m_recordHandler = &m_handlers.records.find(m_key)->second;
        } else if (m_recordHandler && depth() == Record && !isArray) {
            pinErrorLine();
            m_fields.clear();
        } else {
            m_containers.push_back(&store(isArray ? Json::value_t::array : Json::value_t::object));
        }
    }

    void onClose(Container /*container*/) override {
        if (!m_containers.empty()) {
            m_containers.pop_back();
            if (depth() == Member) finishMember();
        } else if (depth() == Record) {
            finishRecord();
        } else {
            m_recordHandler = nullptr;
        }
    }

    Json& store(Json value) {
        if (!m_containers.empty()) {
            Json& container = *m_containers.back();
            if (container.is_array()) return container.emplace_back(std::move(value));
            return container.get_ref<Json::object_t&>().emplace_back(m_key, std::move(value)).second;
        }
        if (depth() == Record) {
            pinErrorLine();
            reject("each entry of '{}' must be an object, {{…}}", lists.back());
        }
        if (depth() == Member) {
            startMember();
            if (m_handlers.records.contains(m_key) && !value.is_null()) reject("'{}' must be a list, […]", m_key);
        }
        return m_fields.emplace_back(m_key, std::move(value)).value;
    }

    void startMember() {
        pinErrorLine();
        m_fields.clear();
        if (!m_memberNames.insert(m_key).second) reject("{} is given twice", inQuotes(m_key));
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
    const std::function<void(JsonRecord)>* m_recordHandler = nullptr;  // Null outside a list of records.
    std::string m_key;
    std::vector<JsonField> m_fields;
    std::vector<Json*> m_containers;  // The arrays and objects still open inside the last field.
    std::vector<std::string_view> m_keys;
    std::set<std::string> m_memberNames;
};

}  // namespace

std::vector<std::string> streamJson(std::string_view text, const JsonHandlers& handlers, const ReadContext& context) {
    if (text.size() >= 3 * maxTensors) ListCounter().scan(text);
    RecordParser parser(handlers, ReadProgress(context, text.size()));
    parser.parseText(text);
    return parser.lists;
}

JsonHeader readJsonHeader(std::string_view text) {
    HeaderParser parser;
    parser.parseText(text);
    return parser.header;
}

}  // namespace stowage
