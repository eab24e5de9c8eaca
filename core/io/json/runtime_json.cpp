#include "core/io/json/runtime_json.h"

namespace stowage {
namespace {

// The runtime counts in 32 bits, and this limit keeps every sum of such figures far from overflow.
Bytes asArenaBytes(const Json& value) {
    constexpr Bytes most = Bytes{1} << 36;
    const Bytes size = asSize(value);
    if (size > most) reject("{} is more than a microcontroller's arena can hold", formatBytes(size));
    return size;
}

template <class Target, std::size_t count>
Target asKnownFields(const Json& object, const std::array<FieldRule<Target>, count>& rules) {
    Target target;
    for (const auto& [key, value] : asObject(object)) readField(rules, {key, value}, target);
    return target;
}

TailBytes asTailBytes(const Json& object) {
    TailBytes tail;
    for (const auto& [key, value] : asObject(object)) {
        if (const auto use = tailUseKeys.parse(key)) tail[*use] = asArenaBytes(value);
    }
    return tail;
}

constexpr auto operatorNeedsRules = std::to_array<FieldRule<OperatorNeeds>>({
    {"name", [](OperatorNeeds& o, const Json& v) { o.name = asText(v); }},
    {"scratch", [](OperatorNeeds& o, const Json& v) { o.scratch = asListOf(v, asArenaBytes); }},
});

OperatorNeeds asOperatorNeeds(const Json& object) {
    OperatorNeeds op = asKnownFields(object, operatorNeedsRules);
    op.tail = asTailBytes(object);
    return op;
}

constexpr auto runtimeFailureRules = std::to_array<FieldRule<RuntimeFailure>>({
    {"stage", [](RuntimeFailure& f, const Json& v) { f.call = asKeyword(v, runtimeCallWords); }},
    {"operator", [](RuntimeFailure& f, const Json& v) { f.op = asText(v); }},
    {"cause", [](RuntimeFailure& f, const Json& v) { f.cause = asText(v); }},
});

RuntimeFailure asRuntimeFailure(const Json& object) {
    return asKnownFields(object, runtimeFailureRules);
}

constexpr auto runtimeNeedsRules = std::to_array<FieldRule<RuntimeNeeds>>({
    {"target", [](RuntimeNeeds& n, const Json& v) { n.target = asText(v); }},
    {"version", [](RuntimeNeeds& n, const Json& v) { n.version = asText(v); }},
    {"interpreter", [](RuntimeNeeds& n, const Json& v) { n.interpreter = asTailBytes(v); }},
    {"operators", [](RuntimeNeeds& n, const Json& v) { n.operators = asListOf(v, asOperatorNeeds); }},
    {"loading", [](RuntimeNeeds& n, const Json& v) { n.loading = asArenaBytes(v); }},
    {"failures", [](RuntimeNeeds& n, const Json& v) { n.failures = asListOf(v, asRuntimeFailure); }},
    {"without_rule", [](RuntimeNeeds& n, const Json& v) { n.withoutRule = asListOf(v, asText); }},
    {"estimate_because", [](RuntimeNeeds& n, const Json& v) { n.estimateBecause = asText(v); }},
});

void writeRuntimeTarget(JsonWriter& json, const RuntimeNeeds& needs) {
    json.field("target", needs.target);
    json.field("version", needs.version);
}

void writeRuntimeDoubts(JsonWriter& json, const RuntimeNeeds& needs) {
    json.fieldUnless("without_rule", needs.withoutRule);
    json.fieldUnless("estimate_because", needs.estimateBecause);
    if (needs.failures.empty()) return;
    json.objects("failures", needs.failures, [&](const RuntimeFailure& failure) {
        json.field("stage", runtimeCallWords[failure.call]);
        json.fieldUnless("operator", failure.op);
        json.field("cause", failure.cause);
    });
}

}  // namespace

void writeTailBytes(JsonWriter& json, const TailBytes& tail) {
    for (const TailUse use : tailUses) json.fieldUnless(tailUseKeys[use], tail[use]);
}

void writeRuntimeFigures(JsonWriter& json, const RuntimeNeeds& needs, Bytes head) {
    writeRuntimeTarget(json, needs);
    json.field("loads", needs.loads());
    if (needs.loads()) {
        const Bytes tail = needs.tail().total();
        json.field("head", head);
        json.field("tail", tail);
        json.field("scratch", needs.scratch());
        json.field("used", head + tail);
        json.field("arena", needs.arenaFor(head));
        json.field("exact", needs.isExact());
    }
    writeRuntimeDoubts(json, needs);
}

void writeRuntimeNeeds(JsonWriter& json, const RuntimeNeeds& needs, std::optional<Bytes> head) {
    if (head) {
        writeRuntimeFigures(json, needs, *head);
    } else {
        writeRuntimeTarget(json, needs);
        writeRuntimeDoubts(json, needs);
    }
    if (!needs.loads()) return;
    json.field("loading", needs.loading);
    json.key("interpreter").object([&] { writeTailBytes(json, needs.interpreter); });
    json.objects("operators", needs.operators, [&](const OperatorNeeds& op) {
        json.field("name", op.name);
        writeTailBytes(json, op.tail);
        json.fieldUnless("scratch", op.scratch);
    });
}

RuntimeNeeds asRuntimeNeeds(const Json& object) {
    RuntimeNeeds needs = asKnownFields(object, runtimeNeedsRules);
    if (needs.target.empty()) reject("'target' is missing");
    return needs;
}

}  // namespace stowage
