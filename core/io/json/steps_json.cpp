// What the requests of a script lead to.
#include "core/io/json/steps_json.h"

#include "core/io/json/json_writer.h"

namespace stowage {
namespace {

constexpr Keywords<Moment::Kind, 4> eventWords{{"split", "take", "release", "merge"}};

void writeStep(JsonWriter& json, const BuddyRun& run, std::size_t request, const BuddyState& state) {
    if (const auto address = run.outcomes()[request].address) {
        json.field("offset", run.config().bytes(*address));
    } else {
        json.field("offset", std::nullopt);
        json.field("reason", run.whyFull(state, run.script().requests[request]));
    }
    json.field("percent_free", state.percentFree);
    json.key("segments").list(state.blocks, [&](const HeapBlock& segment) {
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

void writeOutcome(JsonWriter& json, const ScriptRun& run, std::size_t index) {
    const ScriptRequest& request = run.script().requests[index];
    const ScriptRun::Outcome& outcome = run.outcomes()[index];
    if (outcome.address) {
        json.field("segment", outcome.segment);
        json.field("offset", run.offsetOf(*outcome.address));
    } else if (request.size) {
        json.field("failed", true);
        json.field("reason", run.whyFull(run.stateAt(outcome.end), request));
    }
    json.field("reserved", outcome.usage.reserved);
    json.field("free", outcome.usage.free);
    json.field("largest_free", outcome.usage.largestFree);
}

}  // namespace

void writeStepsJson(std::span<const RunPtr> runs, std::ostream& out) {
    JsonWriter json(out);
    const auto writeRun = [&](const ScriptRun& run) {
        json.field("allocator", run.script().config.type->id);
        json.field("failures", run.failures().size());
        json.field("peak_reserved", run.peakReserved());
        std::size_t request = 0;
        json.objects("steps", run.outcomes(),
                     [&](const ScriptRun::Outcome& /*outcome*/) { writeOutcome(json, run, request++); });
    };
    json.object([&] {
        writeRun(*runs.front());
        if (runs.size() == 1) return;
        json.key("beside").list(runs.subspan(1),
                                [&](const RunPtr& run) { json.onLines().object([&] { writeRun(*run); }); });
    });
}

void writeBuddyStepsJson(const BuddyRun& run, std::ostream& out) {
    JsonWriter json(out);
    BuddyState state(run, 0);
    std::size_t request = 0;
    json.object([&] {
        json.key("steps").list(run.outcomes(), [&](const BuddyRun::Outcome& outcome) {
            state = {run, run.stateAt(outcome.end, state)};
            json.object([&] { writeStep(json, run, request++, state); });
        });
    });
}

}  // namespace stowage
