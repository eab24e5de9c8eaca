// Buddy scripts, and the states that they lead to.
#include "core/io/json/buddy_json.h"

#include "core/alloc/buddy/description.h"
#include "core/io/export.h"
#include "core/io/json/json_fields.h"
#include "core/io/json/json_writer.h"
#include "core/io/json/options_json.h"

namespace stowage {
namespace {

constexpr Keywords<Moment::Kind, 4> eventWords{{"split", "take", "release", "merge"}};

ScriptRequest readRequest(JsonRecord record) {
    const Json* allocated = findField(record, "alloc");
    const Json* freed = findField(record, "free");
    if ((allocated == nullptr) == (freed == nullptr)) reject("it needs either 'alloc' or 'free'");
    ScriptRequest request{.name = asText(allocated ? *allocated : *freed)};
    if (request.name.empty()) reject("the name is empty");
    if (freed) return request;
    atPlace([&] { return "alloc " + inQuotes(request.name); },
            [&] {
                requireFields(record, {"size"});
                request.size = asSize(*findField(record, "size"));
            });
    return request;
}

void writeStep(JsonWriter& json, const BuddyRun& run, std::size_t request, const BuddyState& state) {
    if (const auto address = run.outcomes()[request].address) {
        json.field("offset", run.config().bytes(*address));
    } else {
        json.field("offset", std::nullopt);
        json.field("reason", whyFull(run.config(), state, *run.script().requests[request].size));
    }
    json.field("percent_free", state.percentFree);
    json.key("segments").list(state.segments, [&](const BuddySegment& segment) {
        json.raw(fmt::format(R"([{}, {}, "{}"])", segment.address, segment.length, segment.owner ? "alloc" : "free"));
    });
    const auto moments = std::span(run.moments()).first(state.position).subspan(run.startOf(request));
    json.key("events").list(moments, [&](const Moment& moment) {
        if (!moment.changesSpace()) return;
        json.object([&] {
            json.field("kind", eventWords[moment.kind]);
            json.field("address", moment.address);
            json.field("length", moment.length);
        });
    });
}

}  // namespace

Import readBuddyJson(std::string_view text, const ReadContext& context) {
    ImportedScript import;
    auto& requests = import.script.requests;
    Options given;
    const auto request = [&](JsonRecord record) {
        requests.push_back(atPlace([&] { return fmt::format("request {}", requests.size() + 1); },
                                   [&] { return readRequest(record); }));
    };
    const auto member = [&](const JsonField& field) {
        if (!readOption(field, given, "buddy") && field.key != "format" && field.key != "version")
            import.warnings.push_back(fmt::format("the unknown field {} is passed over", inQuotes(field.key)));
    };
    if (streamJson(text, {.records = {{"script", request}}, .member = member}, context).empty())
        reject("'script' is missing");
    if (!given.buddyLogMin || !given.buddyLevels) reject("'{}' is missing", given.buddyLogMin ? "levels" : "log_min");
    const BuddyConfig config{*given.buddyLogMin, *given.buddyLevels, given.buddyTrim.value_or(true)};
    orReject(validate(config));
    import.script.config = config;
    return import;
}

void writeScriptJson(const Script& script, std::ostream& out) {
    JsonWriter json(out);
    json.object([&] {
        json.field("format", buddyFormatName);
        json.field("version", buddyVersion);
        const auto [logMin, levels, trim] = std::get<BuddyConfig>(script.config);
        writeOptions(json, {.buddyLogMin = logMin, .buddyLevels = levels, .buddyTrim = trim}, "buddy");
        json.key("script").list(script.requests, [&](const ScriptRequest& request) {
            json.object([&] {
                json.field(request.size ? "alloc" : "free", request.name);
                json.field("size", request.size);
            });
        });
    });
}

void writeBuddyStepsJson(const BuddyRun& run, std::ostream& out) {
    JsonWriter json(out);
    BuddyState state(run, 0);
    std::size_t request = 0;
    json.object([&] {
        json.key("steps").list(run.outcomes(), [&](const BuddyRun::Outcome& outcome) {
            state = {run, outcome.end, run.advance(state.segments, state.position, outcome.end)};
            json.object([&] { writeStep(json, run, request++, state); });
        });
    });
}

}  // namespace stowage
