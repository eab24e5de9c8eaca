#include "core/io/json/json_stream.h"

#include "core/io/json/json_parser.h"

#include <set>

namespace stowage {
namespace {

template <class Scalar>
Json toJson(const Scalar& scalar) {
    return std::visit([](auto value) { return Json(value); }, scalar);
}

// Counts brackets without parsing, so that a list beyond the limit is refused before any of it takes memory.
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

class HeaderParser final : public JsonParser {
public:
    JsonHeader header;

private:
    void onKey(std::string_view key) override { m_key = key; }

    bool onScalar(const Scalar& value, std::string_view /*text*/) override {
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

    bool onScalar(const Scalar& value, std::string_view /*text*/) override {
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
    refuseOverlongLists(text);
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
