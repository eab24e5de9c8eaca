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

    std::array<std::string, FieldCount> fields;  // Empty where absent.

    bool has(Field field) const { return !fields[field].empty(); }

    // These reject what is absent or no such number.
    double real(Field field) const;
    std::int64_t integer(Field field) const;
    std::uint64_t address() const;
};

// Reads the file, gzipped or not, piece by piece, and holds only one event at a time. Rejections gain the line.
void forEachChromeEvent(std::string_view bytes, ReadProgress progress,
                        const std::function<void(const ChromeEvent&)>& visit);

}  // namespace stowage::trace
