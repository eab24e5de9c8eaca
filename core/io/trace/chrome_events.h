#pragma once

#include "core/io/reader.h"

namespace stowage::trace {

// One entry of a Chrome trace's list of events, with its scalars as text, as the file has them.
struct ChromeEvent {
    // clang-format off
    enum Field : std::uint8_t {
        Phase, Category, Name, Process, Thread, Time, Duration,
        Address, Size, DeviceType, DeviceId, TotalAllocated, TotalReserved, FieldCount,
    };
    static constexpr Field firstArgument = Address;
    static constexpr std::array<std::string_view, FieldCount> keys{
        "ph", "cat", "name", "pid", "tid", "ts", "dur",
        "Addr", "Bytes", "Device Type", "Device Id", "Total Allocated", "Total Reserved",
    };
    // clang-format on

    std::array<std::string, FieldCount> fields;  // A field that the event lacks is empty.

    bool has(Field field) const { return !fields[field].empty(); }

    // These reject a field that is absent or is not a number of their kind.
    double real(Field field) const;
    std::int64_t integer(Field field) const;
    std::uint64_t address() const;
};

using ChromeEventVisitor = std::function<void(const ChromeEvent&)>;

// Streams the file, gzipped or not, and holds only one event at a time. Adds the line to every error.
void forEachChromeEvent(std::string_view bytes, ReadProgress progress, const ChromeEventVisitor& visit);

}  // namespace stowage::trace
