#include "tests/reference/scripted_snapshot.h"

#include "tests/reference/pickle_writer.h"

#include <algorithm>

namespace stowage::test {
namespace {

std::uint64_t timeOfEvent(std::size_t index) {
    return 1000 + 10 * index;
}

void writeOrigin(PickleWriter& pickle, const ScriptedEvent& event, const std::string& poolKey) {
    pickle.field("stream", event.stream);
    pickle.text(poolKey);
    pickle.beginList();
    pickle.integer(0);
    pickle.integer(event.privatePool);
    pickle.endList();
    pickle.text("frames");
    pickle.beginList();
    pickle.beginDict();
    pickle.field("name", "run");
    pickle.field("filename", "main.py");
    pickle.field("line", event.line);
    pickle.endDict();
    pickle.endList();
}

void writeHistory(PickleWriter& pickle, const ScriptedSnapshot& script) {
    pickle.text("device_traces");
    pickle.beginList();
    pickle.beginList();
    for (std::size_t index = script.forgotten; index < script.events.size(); ++index) {
        const ScriptedEvent& event = script.events[index];
        if (std::ranges::count(script.skipped, event.action) > 0) continue;
        pickle.beginDict();
        pickle.field("action", event.action);
        pickle.field(event.action == "oom" ? "device_free" : "addr", event.address);
        pickle.field("size", event.size);
        pickle.field("time_us", timeOfEvent(index));
        writeOrigin(pickle, event, "pool_id");
        pickle.endDict();
    }
    pickle.endList();
    pickle.endList();
}

void writeFinalState(PickleWriter& pickle, const ScriptedSnapshot& script) {
    std::map<std::uint64_t, ScriptedEvent> segments;
    std::map<std::uint64_t, std::uint64_t> blocks;
    for (const ScriptedEvent& event : script.events) {
        if (event.action == "segment_alloc" || event.action == "segment_map") segments[event.address] = event;
        if (event.action == "segment_free") segments.erase(event.address);
        if (event.action == "alloc") blocks[event.address] = event.size;
        if (event.action == "free_completed") blocks.erase(event.address);
    }
    pickle.text("segments");
    pickle.beginList();
    for (const auto& [address, segment] : segments) {
        pickle.beginDict();
        pickle.field("address", address);
        pickle.field("total_size", segment.size);
        pickle.field("is_expandable", segment.action == "segment_map" ? 1 : 0);
        writeOrigin(pickle, segment, "segment_pool_id");
        pickle.text("blocks");
        pickle.beginList();
        for (auto block = blocks.lower_bound(address); block != blocks.lower_bound(address + segment.size); ++block) {
            pickle.beginDict();
            pickle.field("address", block->first);
            pickle.field("size", block->second);
            pickle.field("state", "active_allocated");
            pickle.endDict();
        }
        pickle.endList();
        pickle.endDict();
    }
    pickle.endList();
}

void writeOptimizerSteps(PickleWriter& pickle, const ScriptedSnapshot& script) {
    pickle.text("external_annotations");
    pickle.beginList();
    for (const std::size_t eventsBefore : script.optimizerSteps) {
        for (const std::string stage : {"START", "END"}) {
            pickle.beginDict();
            pickle.field("name", "Optimizer.step#SGD.step");
            pickle.field("stage", stage);
            pickle.field("time_us", timeOfEvent(eventsBefore) - 1);
            pickle.endDict();
        }
    }
    pickle.endList();
}

}  // namespace

std::uint64_t ScriptedSnapshot::allocate(std::uint64_t size, int line) {
    const std::uint64_t address = std::uint64_t{events.size()} << 32U;
    events.push_back({"segment_alloc", address, size, line});
    events.push_back({"alloc", address, size, line});
    return address;
}

void ScriptedSnapshot::free(std::uint64_t address) {
    const std::uint64_t size = std::ranges::find(events, address, &ScriptedEvent::address)->size;
    for (const char* action : {"free_requested", "free_completed", "segment_free"})
        events.push_back({action, address, size, 999});
}

std::string ScriptedSnapshot::pickled() const {
    PickleWriter pickle;
    pickle.beginDict();
    writeHistory(pickle, *this);
    writeFinalState(pickle, *this);
    writeOptimizerSteps(pickle, *this);
    pickle.text("allocator_settings");
    pickle.beginDict();
    for (const auto& [name, value] : settings) pickle.field(name, value);
    pickle.endDict();
    pickle.endDict();
    pickle.finish();
    return pickle.bytes;
}

}  // namespace stowage::test
