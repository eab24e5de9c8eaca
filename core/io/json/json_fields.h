#pragma once

#include "core/io/json/json_stream.h"

// Functions that convert one JSON value or reject it, and helpers for the readers of documents and plans.
namespace stowage {

// Numbers may also be written as strings, and sizes may then have units.
std::int64_t asInteger(const Json& value);
Bytes asSize(const Json& value);
std::string asNumberText(const Json& value);
bool asFlag(const Json& value);

const Json::object_t& asObject(const Json& value);

// A whole number is taken as its digits, since names are often numbers.
std::string asText(const Json& value);
const Json::array_t& asList(const Json& value);

// Reads [first, last].
Lifetime asSteps(const Json& value);

template <class Read>
auto asListOf(const Json& value, Read read) {
    std::vector<decltype(read(value))> list;
    list.reserve(asList(value).size());
    for (const Json& element : asList(value)) list.push_back(read(element));
    return list;
}

template <class Enum, std::size_t count>
Enum asKeyword(const Json& value, const Keywords<Enum, count>& words) {
    return orReject(words.parse(asText(value)));
}

// One row of the table that says how a kind of record is read.
template <class Target>
struct FieldRule {
    std::string_view key;
    void (*read)(Target&, const Json&);
};

// Returns false if no rule knows the field. A null counts as absent.
template <class Target, std::size_t count>
bool readField(const std::array<FieldRule<Target>, count>& rules, const JsonField& field, Target& target) {
    const auto rule = std::ranges::find(rules, field.key, &FieldRule<Target>::key);
    if (rule == rules.end()) return false;
    if (!field.value.is_null()) atPlace([&] { return field.key; }, [&] { rule->read(target, field.value); });
    return true;
}

// Reads an object, and rejects any field that has no rule.
template <class Target, std::size_t count>
Target asStruct(const Json& object, const std::array<FieldRule<Target>, count>& rules) {
    Target target;
    for (const auto& [key, value] : asObject(object)) {
        const auto rule = std::ranges::find(rules, key, &FieldRule<Target>::key);
        if (rule == rules.end()) reject("{} is not known", inQuotes(key));
        atPlace([&] { return rule->key; }, [&] { rule->read(target, value); });
    }
    return target;
}

// Options may name a pool that has no tensors, as after its last was deleted. Returns the names of such pools.
std::vector<std::string> addPoolsNamedInOptions(Document& document);

// A file's dimensions are those in "unbound_dims" and, once all is read, those in "dims".
void readUnboundDimensions(Document& document, const Json& names);
void addBoundDimensions(Document& document);

const Json* findField(JsonRecord record, std::string_view key);
void requireFields(JsonRecord record, std::initializer_list<std::string_view> keys);

// Returns "tensor 'a'", or "tensor 3" if the third tensor has no name.
std::string nameRecord(std::string_view kind, JsonRecord record, std::size_t index);

Import readDocumentJson(std::string_view text, const ReadContext& context);
Import readBuddyJson(std::string_view text, const ReadContext& context);
Import readRequestsJson(std::string_view text, const ReadContext& context);
Import readLessonJson(std::string_view text, const ReadContext& context);
Import readPlanJson(std::string_view text, const ReadContext& context);

}  // namespace stowage
