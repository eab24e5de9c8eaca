#include "core/io/json/json_fields.h"

#include "core/base/typed_number.h"

#include <set>

namespace stowage {
namespace {

bool isPlainCount(const Json& value) {
    return value.is_number_unsigned() && value.get<std::uint64_t>() <= maxBytes;
}

}  // namespace

std::string asNumberText(const Json& value) {
    if (value.is_string()) return value.get<std::string>();
    if (!value.is_number()) reject("a number is needed, not {}", inQuotes(value.dump()));
    return value.dump();
}

std::int64_t asInteger(const Json& value) {
    return isPlainCount(value) ? value.get<std::int64_t>() : orReject(parseWholeNumber(asNumberText(value)));
}

Bytes asSize(const Json& value) {
    return isPlainCount(value) ? value.get<Bytes>() : orReject(parseSize(asNumberText(value)));
}

bool asFlag(const Json& value) {
    if (value.is_boolean()) return value.get<bool>();
    const std::string word = value.is_string() ? lowerCased(asText(value)) : value.dump();
    if (word != "true" && word != "false") reject("true or false is needed, not {}", inQuotes(word));
    return word == "true";
}

std::string asText(const Json& value) {
    if (value.is_string()) return value.get<std::string>();
    if (!value.is_number_integer()) reject("text is needed, not {}", inQuotes(value.dump()));
    return value.dump();
}

const Json::array_t& asList(const Json& value) {
    if (!value.is_array()) reject("a list, […], is needed, not {}", inQuotes(value.dump()));
    return value.get_ref<const Json::array_t&>();
}

Lifetime asSteps(const Json& value) {
    if (asList(value).size() != 2) reject("a first and a last step, such as [100, 250], are needed");
    const Lifetime steps{asInteger(value[0]), asInteger(value[1])};
    if (steps.first < 0 || steps.last < steps.first) reject("{} holds no steps", value.dump());
    return steps;
}

const Json::object_t& asObject(const Json& value) {
    if (!value.is_object()) reject("an object, {{…}}, is needed, not {}", inQuotes(value.dump()));
    return value.get_ref<const Json::object_t&>();
}

std::vector<std::string> addPoolsNamedInOptions(Document& document) {
    std::vector<std::string> names;
    if (document.options.pool) names.push_back(*document.options.pool);
    for (const PoolSizes* sizes : {&document.options.capacity, &document.options.reserve}) {
        for (const auto& entry : *sizes) names.push_back(entry.first);
    }
    std::vector<std::string> added;
    for (const std::string& name : names) {
        if (name == allPools || findPool(document, name)) continue;
        addPool(document, name);
        added.push_back(name);
    }
    return added;
}

void readUnboundDimensions(Document& document, const Json& names) {
    std::ranges::transform(asList(names), std::back_inserter(document.dimensions), asText);
}

void addBoundDimensions(Document& document) {
    std::set<std::string> all(document.dimensions.begin(), document.dimensions.end());
    for (const std::string& unbound : all) document.options.dims.erase(unbound);
    for (const auto& entry : document.options.dims) all.insert(entry.first);
    document.dimensions.assign(all.begin(), all.end());
}

const Json* findField(JsonRecord record, std::string_view key) {
    const auto field = std::ranges::find(record, key, &JsonField::key);
    return field == record.end() ? nullptr : &field->value;
}

void requireFields(JsonRecord record, std::initializer_list<std::string_view> keys) {
    for (const std::string_view key : keys) {
        if (const Json* value = findField(record, key); !value || value->is_null()) reject("'{}' is missing", key);
    }
}

std::string nameRecord(std::string_view kind, JsonRecord record, std::size_t index) {
    const Json* name = findField(record, "name");
    if (name && name->is_string()) return fmt::format("{} {}", kind, inQuotes(asText(*name)));
    return fmt::format("{} {}", kind, index + 1);
}

}  // namespace stowage
