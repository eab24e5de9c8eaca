#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace stowage::test {

struct ScriptedEvent {
    std::string action;
    std::uint64_t address = 0;  // For the action "oom", this is the device's free memory.
    std::uint64_t size = 0;
    int line = 1;  // The event's stack is this line of the function "run" in "main.py".
    std::uint64_t stream = 0;
    std::uint64_t privatePool = 0;
};

// A PyTorch memory snapshot of one device, whose events a test lists. The final state follows from the events.
struct ScriptedSnapshot {
    std::vector<ScriptedEvent> events;
    std::size_t forgotten = 0;         // This many events happen before the recording starts.
    std::vector<std::string> skipped;  // These actions happen, but are not recorded.
    std::map<std::string, std::uint64_t> settings;
    std::vector<std::size_t> optimizerSteps;  // Each is the number of events before an optimizer step.

    // Allocates a block in a new segment of its own, and returns its address.
    std::uint64_t allocate(std::uint64_t size, int line);
    void free(std::uint64_t address);
    void endIteration() { optimizerSteps.push_back(events.size()); }

    std::string pickled() const;
};

}  // namespace stowage::test
