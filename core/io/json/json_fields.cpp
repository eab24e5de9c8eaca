#include "core/io/json/json_fields.h"

#include "core/base/typed_number.h"

#include <set>

namespace stowage {
namespace {

std::string numberText(const Json& value) {
    if (value.is_string()) return value.get<std::string>();
    if (!value.is_number()) reject("a number is needed, not {}", inQuotes(value.dump()));
    return value.dump();
}

bool isPlainCount(const Json& value) {
    return value.is_number_unsigned() && value.get<std::uint64_t>() <= maxBytes;
}

// A size, "POOL=SIZE", or an object of sizes by pool.
PoolSizes asPoolSizes(const Json& value) {
    PoolSizes sizes;
    if (!value.is_object()) {
        orReject(parsePoolSizes(numberText(value), sizes));
        return sizes;
    }
    for (const auto& [pool, size] : asObject(value)) sizes[pool] = asSize(size);
    return sizes;
}

int asExponent(const Json& value) {
    const std::int64_t number = asInteger(value);
    if (number < 0 || number > 62) reject("{} is no exponent from 0 to 62", number);
    return static_cast<int>(number);
}

constexpr auto buddyRules = std::to_array<FieldRule<BuddyOptions>>({
    {"log_min", [](BuddyOptions& o, const Json& v) { o.logMin = asExponent(v); }},
    {"levels", [](BuddyOptions& o, const Json& v) { o.levels = asExponent(v); }},
    {"trim", [](BuddyOptions& o, const Json& v) { o.trim = asFlag(v); }},
});

void readBuddyOptions(Options& options, const Json& object) {
    for (const auto& [key, value] : asObject(object)) {
        if (!readBuddyOption({key, value}, options.buddy)) reject("{} is not log_min, levels or trim", inQuotes(key));
    }
}

void readDims(Options& options, const Json& object) {
    for (const auto& [name, value] : asObject(object)) options.dims[name] = asText(value);
}

void readGivenSizes(Options& options, const Json& object) {
    for (const auto& [name, value] : asObject(object))
        options.sizes[name] = orReject(parseGivenSize(value.is_string() ? asText(value) : value.dump()));
}

constexpr auto optionRules = std::to_array<FieldRule<Options>>({
    {"alignment", [](Options& o, const Json& v) { o.alignment = asSize(v); }},
    {"reuse", [](Options& o, const Json& v) { o.reuse = asKeyword(v, reuseLevelWords); }},
    {"io", [](Options& o, const Json& v) { o.io = asKeyword(v, ioModeWords); }},
    {"planner", [](Options& o, const Json& v) { o.planner = asText(v); }},
    {"pool", [](Options& o, const Json& v) { o.pool = asText(v); }},
    {"step_range", [](Options& o, const Json& v) { o.steps = asSteps(v); }},
    {"reorder", [](Options& o, const Json& v) { o.reorder = asFlag(v); }},
    {"buddy", readBuddyOptions},
    {"dims", readDims},
    {"sizes", readGivenSizes},
    {"capacity", [](Options& o, const Json& v) { o.capacity = asPoolSizes(v); }},
    {"reserve", [](Options& o, const Json& v) { o.reserve = asPoolSizes(v); }},
});

}  // namespace

std::int64_t asInteger(const Json& value) {
    return isPlainCount(value) ? value.get<std::int64_t>() : orReject(parseWholeNumber(numberText(value)));
}

Bytes asSize(const Json& value) {
    return isPlainCount(value) ? value.get<Bytes>() : orReject(parseSize(numberText(value)));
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

bool readBuddyOption(const JsonField& field, BuddyOptions& options) {
    return readField(buddyRules, field, options);
}

bool readOption(const JsonField& field, Options& options) {
    return readField(optionRules, field, options);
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
