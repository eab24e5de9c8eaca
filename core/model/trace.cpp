#include "core/model/trace.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace stowage {

const TracedDevice* findDevice(const Trace& trace, std::string_view pool) {
    const auto device = std::ranges::find(trace.devices, pool, &TracedDevice::pool);
    return device == trace.devices.end() ? nullptr : &*device;
}

std::optional<std::uint64_t> addressAt(const TracedDevice& device, Bytes offset) {
    const auto after = std::ranges::upper_bound(device.addresses, offset, {}, &AddressRun::offset);
    if (after == device.addresses.begin()) return std::nullopt;
    return after[-1].address + static_cast<std::uint64_t>(offset - after[-1].offset);
}

std::optional<double> timeAt(const Trace& trace, Step step) {
    return std::cmp_less(step, trace.times.size()) ? std::optional(trace.times[step]) : std::nullopt;
}

std::string formatDuration(double microseconds) {
    if (microseconds < 1e3) return fmt::format("{:.0f} µs", microseconds);
    return microseconds < 1e6 ? fmt::format("{:.1f} ms", microseconds / 1e3)
                              : fmt::format("{:.2f} s", microseconds / 1e6);
}

}  // namespace stowage
