#include "core/model/trace.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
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

bool showsTraining(const Trace& trace) {
    const auto failedInPass = [&](const TracedDevice& device) {
        return !device.failures.empty() && phaseAt(trace, device.failures.front().step);
    };
    return std::ranges::count(trace.phases, Phase::Backward, &PhaseSpan::phase) > 0 ||
           std::ranges::any_of(trace.devices, failedInPass);
}

const PhaseSpan* phaseAt(const Trace& trace, Step step) {
    const auto span =
        std::ranges::lower_bound(trace.phases, step, {}, [](const PhaseSpan& each) { return each.steps.last; });
    return span != trace.phases.end() && span->steps.contains(step) ? &*span : nullptr;
}

Bytes sizeAt(const RunPair& pair, std::array<Bytes, 2> sizes, std::int64_t value) {
    if (value == pair.values[0] || value == pair.values[1]) return sizes[value == pair.values[0] ? 0 : 1];
    const std::size_t upper = pair.values[1] > pair.values[0] ? 1 : 0;
    const auto [low, high] = std::pair<double, double>(pair.values[1 - upper], pair.values[upper]);
    const auto [small, large] = std::pair<double, double>(sizes[1 - upper], sizes[upper]);
    const auto wanted = static_cast<double>(value);
    constexpr double mostLinearPower = 1.01;  // Rounding to the allocator's unit can explain this much.
    const double power = small > 0 && large > 0 ? std::log(large / small) / std::log(high / low) : 1;
    const double size = power > mostLinearPower ? large * std::pow(wanted / high, std::min(power, 2.0))
                                                : small + (large - small) * (wanted - low) / (high - low);
    return std::llround(std::clamp(size, 0.0, static_cast<double>(maxBytes) / 2));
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
