// Scripts of requests, in the format for any allocator and in the one for a buddy space alone.
#include "core/io/export.h"
#include "core/io/json/json_fields.h"
#include "core/io/json/options_json.h"
#include "core/io/json/trace_json.h"

#include <bit>

namespace stowage {
namespace {

ScriptRequest readRequest(JsonRecord record, bool takesAnyAllocator) {
    const Json* allocated = findField(record, "alloc");
    const Json* freed = findField(record, "free");
    const Json* empties = takesAnyAllocator ? findField(record, "empty_cache") : nullptr;
    if (std::ranges::count(std::array{allocated, freed, empties}, nullptr) != 2)
        reject("it needs {}",
               takesAnyAllocator ? "one of 'alloc', 'free' and 'empty_cache'" : "either 'alloc' or 'free'");
    if (empties && !asFlag(*empties)) reject("'empty_cache' can only be true");
    if (empties) return {};
    ScriptRequest request{.name = asText(allocated ? *allocated : *freed)};
    if (request.name.empty()) reject("the name is empty");
    if (freed) return request;
    atPlace([&] { return "alloc " + inQuotes(request.name); },
            [&] {
                requireFields(record, {"size"});
                request.size = asSize(*findField(record, "size"));
                const Json* stream = findField(record, "stream");
                if (stream && takesAnyAllocator)
                    request.stream = atPlace([] { return "stream"; }, [&] { return asAddress(*stream); });
            });
    return request;
}

// Reads the requests, and passes every other member to `readMember`, which returns whether it knows it.
ImportedScript readScript(std::string_view text, const ReadContext& context, bool takesAnyAllocator,
                          const std::function<bool(const JsonField&)>& readMember) {
    ImportedScript import;
    auto& requests = import.script.requests;
    const auto request = [&](JsonRecord record) {
        requests.push_back(atPlace([&] { return fmt::format("request {}", requests.size() + 1); },
                                   [&] { return readRequest(record, takesAnyAllocator); }));
    };
    const auto member = [&](const JsonField& field) {
        if (!readMember(field) && field.key != "format" && field.key != "version")
            import.warnings.push_back(fmt::format("the unknown field {} is passed over", inQuotes(field.key)));
    };
    if (streamJson(text, {.records = {{"script", request}}, .member = member}, context).empty())
        reject("'script' is missing");
    return import;
}

std::vector<Bytes> asHoles(const Json& value) {
    return value.is_string() ? orReject(parseHoles(asText(value))) : asListOf(value, asSize);
}

constexpr auto settingRules = std::to_array<FieldRule<AllocatorConfig>>({
    {"capacity", [](AllocatorConfig& c, const Json& v) { c.capacity = asSize(v); }},
    {"holes", [](AllocatorConfig& c, const Json& v) { c.holes = asHoles(v); }},
    {"conf", [](AllocatorConfig& c, const Json& v) { c.conf = asText(v); }},
    {"allow_growth", [](AllocatorConfig& c, const Json& v) { c.allowGrowth = asFlag(v); }},
});

// The levels may follow from the capacity.
BuddyConfig buddyConfigOf(const Options& given, std::optional<Bytes> capacity) {
    if (!given.buddyLevels && !capacity) reject("it needs 'levels' or a 'capacity'");
    BuddyConfig config{.logMin = given.buddyLogMin.value_or(0), .trim = given.buddyTrim.value_or(true)};
    config.levels = given.buddyLevels.value_or(
        static_cast<int>(std::bit_width(static_cast<std::uint64_t>(capacity.value_or(0)))) - config.logMin);
    orReject(validate(config));
    if (const Bytes space = config.bytes(config.units()); capacity.value_or(space) != space)
        reject("the capacity is {}, but a buddy space of {} levels has {}", formatBytesLosslessly(*capacity),
               config.levels, formatBytesLosslessly(space));
    return config;
}

AllocatorConfig asConfig(const Json& allocator, const Json& settings, std::vector<std::string>& warnings) {
    AllocatorConfig config{
        .type = atPlace([] { return "allocator"; }, [&] { return orReject(findAllocator(asText(allocator))); })};
    atPlace([] { return "settings"; },
            [&] {
                Options buddy;
                for (const auto& [key, value] : asObject(settings)) {
                    if (!readField(settingRules, {key, value}, config) && !readOption({key, value}, buddy, "buddy"))
                        reject("{} is not capacity, holes, conf, allow_growth, log_min, levels or trim", inQuotes(key));
                }
                const auto warnUnlessTaken = [&](bool isGiven, AllocatorSetting setting, std::string_view keys) {
                    if (isGiven && !config.type->takes(setting))
                        warnings.push_back(fmt::format("{} has no use for {}", config.type->id, keys));
                };
                warnUnlessTaken(!config.holes.empty(), AllocatorSetting::Holes, "'holes'");
                warnUnlessTaken(!config.conf.empty(), AllocatorSetting::Conf, "'conf'");
                warnUnlessTaken(config.allowGrowth, AllocatorSetting::AllowGrowth, "'allow_growth'");
                warnUnlessTaken(buddy != Options(), AllocatorSetting::Buddy, "'log_min', 'levels' or 'trim'");
                if (config.type->takes(AllocatorSetting::Buddy))
                    config.buddy = buddyConfigOf(buddy, std::exchange(config.capacity, {}));
                orReject(validate(config));
            });
    return config;
}

// An entry that is only an allocator's name has the memory of the script's own allocator.
AllocatorConfig asConfigBeside(const Json& entry, const AllocatorConfig& own, std::vector<std::string>& warnings) {
    if (!entry.is_object()) return switchedTo(*orReject(findAllocator(asText(entry))), own);
    if (!entry.contains("allocator")) reject("'allocator' is missing");
    return asConfig(entry["allocator"], entry.value("settings", Json::object()), warnings);
}

void writeBuddySettings(JsonWriter& json, const BuddyConfig& config) {
    writeOptions(json, {.buddyLogMin = config.logMin, .buddyLevels = config.levels, .buddyTrim = config.trim}, "buddy");
}

void writeConfig(JsonWriter& json, const AllocatorConfig& config) {
    const AllocatorType& type = *config.type;
    json.field("allocator", type.id);
    json.key("settings").object([&] {
        if (type.takes(AllocatorSetting::Buddy)) {
            writeBuddySettings(json, config.buddy);
        } else if (type.takes(AllocatorSetting::Holes) && !config.holes.empty()) {
            json.field("holes", config.holes);
        } else {
            json.field("capacity", config.capacity);
        }
        if (type.takes(AllocatorSetting::Conf)) json.fieldUnless("conf", config.conf);
        if (type.takes(AllocatorSetting::AllowGrowth)) json.field("allow_growth", config.allowGrowth);
    });
}

bool suitsBuddyFormat(const Script& script) {
    const auto isPlain = [](const ScriptRequest& request) { return !request.emptiesCache() && request.stream == 0; };
    return script.config.type->takes(AllocatorSetting::Buddy) && script.beside.empty() &&
           std::ranges::all_of(script.requests, isPlain);
}

}  // namespace

Import readBuddyJson(std::string_view text, const ReadContext& context) {
    Options given;
    ImportedScript import =
        readScript(text, context, false, [&](const JsonField& field) { return readOption(field, given, "buddy"); });
    if (!given.buddyLogMin || !given.buddyLevels) reject("'{}' is missing", given.buddyLogMin ? "levels" : "log_min");
    import.script.config.buddy = buddyConfigOf(given, std::nullopt);
    return import;
}

Import readRequestsJson(std::string_view text, const ReadContext& context) {
    Json head{{"allocator", nullptr}, {"settings", Json::object()}, {"beside", Json::array()}};
    ImportedScript import = readScript(text, context, true, [&](const JsonField& field) {
        if (head.contains(field.key) && !field.value.is_null()) head[field.key] = field.value;
        return head.contains(field.key);
    });
    if (head["allocator"].is_null()) reject("'allocator' is missing");
    Script& script = import.script;
    script.config = asConfig(head["allocator"], head["settings"], import.warnings);
    atPlace([] { return "beside"; },
            [&] {
                if (asList(head["beside"]).size() > Script::mostBeside)
                    reject("the limit is {}", counted(Script::mostBeside, "allocator"));
                script.beside = asListOf(head["beside"], [&](const Json& entry) {
                    return asConfigBeside(entry, script.config, import.warnings);
                });
            });
    return import;
}

void writeScriptJson(const Script& script, std::ostream& out) {
    JsonWriter json(out);
    json.object([&] {
        if (suitsBuddyFormat(script)) {
            json.field("format", buddyFormatName);
            json.field("version", buddyVersion);
            writeBuddySettings(json, script.config.buddy);
        } else {
            json.field("format", requestsFormatName);
            json.field("version", requestsVersion);
            writeConfig(json, script.config);
            if (!script.beside.empty())
                json.objects("beside", script.beside,
                             [&](const AllocatorConfig& config) { writeConfig(json, config); });
        }
        json.objects("script", script.requests, [&](const ScriptRequest& request) {
            request.emptiesCache() ? json.field("empty_cache", true)
                                   : json.field(request.size ? "alloc" : "free", request.name);
            json.field("size", request.size);
            json.fieldUnless("stream", request.stream);
        });
    });
}

}  // namespace stowage
