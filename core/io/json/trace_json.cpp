#include "core/io/json/trace_json.h"

#include "core/io/json/json_fields.h"

#include <charconv>

namespace stowage {
namespace {

template <const auto& rules>
auto asStructs(const Json& list) {
    return asListOf(list, [](const Json& object) { return asStruct(object, rules); });
}

Step asStep(const Json& value) {
    const Step step = asInteger(value);
    if (step < 0) reject("steps start at 0");
    return step;
}

double asTime(const Json& value) {
    const Json number = value.is_string() ? Json::parse(asText(value), nullptr, false) : value;
    if (!number.is_number()) reject("a number is needed, not {}", inQuotes(value.dump()));
    return number.get<double>();
}

CallStack asCallStack(const Json& frames) {
    return asListOf(frames, [](const Json& frame) { return static_cast<FrameId>(asStackId(frame)); });
}

// Reads pairs of a step and the bytes from that step on.
Profile asProfile(const Json& levels) {
    Profile profile;
    for (Step earliest = 0; const Json& level : asList(levels)) {
        if (asList(level).size() != 2 || asStep(level[0]) < earliest)
            reject("each entry must be [step, bytes], in order");
        profile.continueWith(asStep(level[0]), asSize(level[1]));
        earliest = asStep(level[0]) + 1;
    }
    return profile;
}

PrivatePoolId asPrivatePool(const Json& pair) {
    if (asList(pair).size() != 2) reject("two numbers are needed");
    return {asAddress(pair[0]), asAddress(pair[1])};
}

AllocatorSettings asAllocatorSettings(const Json& object) {
    AllocatorSettings settings;
    for (const auto& [name, value] : asObject(object)) settings[name] = asText(value);
    return settings;
}

constexpr auto frameRules = std::to_array<FieldRule<Frame>>({
    {"function", [](Frame& f, const Json& v) { f.function = asText(v); }},
    {"file", [](Frame& f, const Json& v) { f.file = asText(v); }},
    {"line", [](Frame& f, const Json& v) { f.line = asInteger(v); }},
});

constexpr auto addressRules = std::to_array<FieldRule<AddressRun>>({
    {"offset", [](AddressRun& a, const Json& v) { a.offset = asSize(v); }},
    {"address", [](AddressRun& a, const Json& v) { a.address = asAddress(v); }},
});

constexpr auto segmentRules = std::to_array<FieldRule<Segment>>({
    {"offset", [](Segment& s, const Json& v) { s.offset = asSize(v); }},
    {"size", [](Segment& s, const Json& v) { s.size = asSize(v); }},
    {"steps", [](Segment& s, const Json& v) { s.life = asSteps(v); }},
    {"expandable", [](Segment& s, const Json& v) { s.expandable = asFlag(v); }},
    {"stream", [](Segment& s, const Json& v) { s.owner.stream = asAddress(v); }},
    {"size_class", [](Segment& s, const Json& v) { s.owner.sizeClass = asKeyword(v, sizeClassWords); }},
    {"private_pool", [](Segment& s, const Json& v) { s.owner.privatePool = asPrivatePool(v); }},
    {"stack", [](Segment& s, const Json& v) { s.stack = asStackId(v); }},
});

constexpr auto failureRules = std::to_array<FieldRule<OutOfMemory>>({
    {"step", [](OutOfMemory& f, const Json& v) { f.step = asStep(v); }},
    {"size", [](OutOfMemory& f, const Json& v) { f.size = asSize(v); }},
    {"device_free", [](OutOfMemory& f, const Json& v) { f.deviceFree = asSize(v); }},
    {"stack", [](OutOfMemory& f, const Json& v) { f.stack = asStackId(v); }},
    {"stream", [](OutOfMemory& f, const Json& v) { f.owner.stream = asAddress(v); }},
    {"private_pool", [](OutOfMemory& f, const Json& v) { f.owner.privatePool = asPrivatePool(v); }},
    {"labels", [](OutOfMemory& f, const Json& v) { f.labels = asListOf(v, asText); }},
});

constexpr auto deviceRules = std::to_array<FieldRule<TracedDevice>>({
    {"pool", [](TracedDevice& d, const Json& v) { d.pool = asText(v); }},
    {"unseen", [](TracedDevice& d, const Json& v) { d.unseen = asSize(v); }},
    {"failures", [](TracedDevice& d, const Json& v) { d.failures = asStructs<failureRules>(v); }},
    {"addresses", [](TracedDevice& d, const Json& v) { d.addresses = asStructs<addressRules>(v); }},
    {"segments", [](TracedDevice& d, const Json& v) { d.segments = asStructs<segmentRules>(v); }},
    {"reserved", [](TracedDevice& d, const Json& v) { d.reserved = asProfile(v); }},
});

constexpr auto annotationRules = std::to_array<FieldRule<Annotation>>({
    {"name", [](Annotation& a, const Json& v) { a.name = asText(v); }},
    {"steps", [](Annotation& a, const Json& v) { a.steps = asSteps(v); }},
});

constexpr auto phaseRules = std::to_array<FieldRule<PhaseSpan>>({
    {"phase", [](PhaseSpan& p, const Json& v) { p.phase = asKeyword(v, phaseWords); }},
    {"steps", [](PhaseSpan& p, const Json& v) { p.steps = asSteps(v); }},
});

constexpr auto runPairRules = std::to_array<FieldRule<RunPair>>({
    {"dimension", [](RunPair& p, const Json& v) { p.dimension = asText(v); }},
    {"values", [](RunPair& p, const Json& v) { p.values = asPairOf(v, asInteger); }},
    {"extrapolated", [](RunPair& p, const Json& v) { p.isExtrapolated = asFlag(v); }},
});

template <class List, class Values>
void assign(List& list, Values values) {
    list.assign(std::make_move_iterator(values.begin()), std::make_move_iterator(values.end()));
}

constexpr auto traceRules = std::to_array<FieldRule<Trace>>({
    {"devices", [](Trace& t, const Json& v) { t.devices = asStructs<deviceRules>(v); }},
    {"annotations", [](Trace& t, const Json& v) { t.annotations = asStructs<annotationRules>(v); }},
    {"frames", [](Trace& t, const Json& v) { assign(t.frames, asStructs<frameRules>(v)); }},
    {"stacks", [](Trace& t, const Json& v) { assign(t.stacks, asListOf(v, asCallStack)); }},
    {"times_us", [](Trace& t, const Json& v) { t.times = asListOf(v, asTime); }},
    {"phases", [](Trace& t, const Json& v) { t.phases = asStructs<phaseRules>(v); }},
    {"pair", [](Trace& t, const Json& v) { t.pair = asStruct(v, runPairRules); }},
    {"allocator_settings", [](Trace& t, const Json& v) { t.allocatorSettings = asAllocatorSettings(v); }},
});

void checkDevice(const Trace& trace, const TracedDevice& device) {
    for (const OutOfMemory& failure : device.failures) {
        checkStack(trace, failure.stack);
        if (failure.step >= maxStep) reject("the step of a failure must be below the limit of 2^62");
    }
    const bool ordered = std::ranges::is_sorted(device.addresses, {}, &AddressRun::offset) &&
                         std::ranges::is_sorted(device.segments, {}, &Segment::offset) &&
                         std::ranges::is_sorted(device.failures, {}, &OutOfMemory::step);
    if (!ordered) reject("the addresses, segments and failures of {} must be in order", inQuotes(device.pool));
    for (const Segment& segment : device.segments) {
        checkStack(trace, segment.stack);
        if (segment.size >= maxBytes - segment.offset) reject("a segment ends beyond the limit of 2^62 bytes");
    }
}

void writeOwner(JsonWriter& json, const SegmentOwner& owner) {
    if (owner.stream) json.field("stream", formatAddress(*owner.stream));
    if (owner.sizeClass) json.field("size_class", sizeClassWords[*owner.sizeClass]);
    if (owner.privatePool != PrivatePoolId{})
        json.field("private_pool", std::vector{owner.privatePool[0], owner.privatePool[1]});
}

void writeRunPair(JsonWriter& json, const RunPair& pair) {
    json.field("dimension", pair.dimension);
    json.field("values", std::vector{pair.values[0], pair.values[1]});
    json.fieldUnless("extrapolated", pair.isExtrapolated);
}

void writeDevice(JsonWriter& json, const TracedDevice& device) {
    json.field("pool", device.pool);
    json.fieldUnless("unseen", device.unseen);
    json.objects("failures", device.failures, [&](const OutOfMemory& failure) {
        json.field("step", failure.step);
        json.field("size", failure.size);
        json.field("device_free", failure.deviceFree);
        if (failure.stack) json.field("stack", indexOf(*failure.stack));
        writeOwner(json, failure.owner);
        json.fieldUnless("labels", failure.labels);
    });
    json.objects("addresses", device.addresses, [&](const AddressRun& run) {
        json.field("offset", run.offset);
        json.field("address", formatAddress(run.address));
    });
    json.objects("segments", device.segments, [&](const Segment& segment) {
        json.field("offset", segment.offset);
        json.field("size", segment.size);
        json.key("steps").value(segment.life);
        json.fieldUnless("expandable", segment.expandable);
        writeOwner(json, segment.owner);
        if (segment.stack) json.field("stack", indexOf(*segment.stack));
    });
    json.key("reserved").list(device.reserved.levels, [&](const Profile::Level& level) {
        json.value(std::vector{level.from, level.value});
    });
}

}  // namespace

std::array<std::int64_t, 2> asPairOf(const Json& list, std::int64_t (*read)(const Json&)) {
    if (asList(list).size() != 2) reject("two numbers are needed");
    return {read(list[0]), read(list[1])};
}

Trace asTrace(const Json& object) {
    Trace trace = asStruct(object, traceRules);
    const auto collide = [](const PhaseSpan& one, const PhaseSpan& next) { return next.steps.first <= one.steps.last; };
    if (std::ranges::adjacent_find(trace.phases, collide) != trace.phases.end())
        reject("phases: they must be in order, and must not overlap");
    if (trace.pair && (std::ranges::min(trace.pair->values) < 1 || trace.pair->values[0] == trace.pair->values[1]))
        reject("pair: 'values' must be two different numbers above 0");
    for (const CallStack& stack : trace.stacks) {
        for (const FrameId frame : stack) {
            if (indexOf(frame) >= trace.frames.size()) reject("stacks: there is no frame {}", indexOf(frame));
        }
    }
    Bytes reserved = 0;
    for (const TracedDevice& device : trace.devices) {
        checkDevice(trace, device);
        for (const Bytes bytes : {device.reserved.peak, device.unseen}) {
            if (bytes >= maxBytes - reserved) reject("the sizes add up to the limit of 2^62 bytes");
            reserved += bytes;
        }
    }
    std::ranges::stable_sort(trace.annotations, {}, [](const Annotation& each) { return each.steps.first; });
    return trace;
}

void writeTrace(JsonWriter& json, const Trace& trace) {
    json.onLines().object([&] {
        json.key("devices").onLines().list(trace.devices, [&](const TracedDevice& device) {
            json.onLines().object([&] { writeDevice(json, device); });
        });
        json.objects("annotations", trace.annotations, [&](const Annotation& annotation) {
            json.field("name", annotation.name);
            json.key("steps").value(annotation.steps);
        });
        if (!trace.phases.empty()) {
            json.objects("phases", trace.phases, [&](const PhaseSpan& span) {
                json.field("phase", phaseWords[span.phase]);
                json.key("steps").value(span.steps);
            });
        }
        if (trace.pair) json.key("pair").object([&] { writeRunPair(json, *trace.pair); });
        json.objects("frames", trace.frames, [&](const Frame& frame) {
            json.field("function", frame.function);
            json.fieldUnless("file", frame.file);
            json.fieldUnless("line", frame.line);
        });
        json.key("stacks").onLines().list(trace.stacks, [&](const CallStack& stack) {
            json.list(stack, [&](FrameId frame) { json.value(indexOf(frame)); });
        });
        json.fieldUnless("times_us", trace.times);
        if (trace.allocatorSettings.empty()) return;
        json.key("allocator_settings").object([&] {
            for (const auto& [name, value] : trace.allocatorSettings) json.field(name, value);
        });
    });
}

std::uint64_t asAddress(const Json& value) {
    if (value.is_number_unsigned()) return value.get<std::uint64_t>();
    const std::string text = asText(value);
    const bool hexadecimal = text.starts_with("0x");
    const char* last = text.data() + text.size();
    std::uint64_t address = 0;
    const auto [end, error] =
        std::from_chars(text.data() + (hexadecimal ? 2 : 0), last, address, hexadecimal ? 16 : 10);
    if (error != std::errc() || end != last) reject("{} is not a number such as 0x7f00", inQuotes(text));
    return address;
}

std::string formatAddress(std::uint64_t address) {
    return fmt::format("0x{:x}", address);
}

StackId asStackId(const Json& value) {
    const std::int64_t number = asInteger(value);
    if (!std::in_range<std::uint32_t>(number)) reject("{} is not a position in a list", number);
    return static_cast<StackId>(number);
}

void checkStack(const Trace& trace, std::optional<StackId> stack) {
    if (stack && indexOf(*stack) >= trace.stacks.size()) reject("the trace has no stack {}", indexOf(*stack));
}

}  // namespace stowage
