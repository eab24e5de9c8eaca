#include "core/base/bytes.h"

#include "core/base/text.h"

#include <fmt/format.h>

#include <array>
#include <bit>
#include <cstdlib>

namespace stowage {
namespace {

constexpr std::array unitNames{"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};

int unitOf(Bytes bytes) {
    return bytes == 0 ? 0 : (static_cast<int>(std::bit_width(static_cast<std::uint64_t>(std::abs(bytes)))) - 1) / 10;
}

std::string inUnit(Bytes bytes, int unit, int decimals) {
    std::string number =
        fmt::format("{:.{}f}", static_cast<double>(bytes) / static_cast<double>(Bytes{1} << (10 * unit)), decimals);
    if (decimals > 0) number.erase(number.find_last_not_of('0') + 1);
    if (number.ends_with('.')) number.pop_back();
    return fmt::format("{} {}", number, unitNames[unit]);
}

}  // namespace

std::string formatBytes(Bytes bytes) {
    const int unit = unitOf(bytes);
    return inUnit(bytes, unit, (std::abs(bytes) >> (10 * unit)) < 10 ? 2 : 1);
}

std::string formatExactBytes(Bytes bytes) {
    return groupDigits(bytes) + " B";
}

std::string formatBytesInFull(Bytes bytes) {
    if (unitOf(bytes) == 0) return formatBytes(bytes);
    return fmt::format("{} ({})", formatBytes(bytes), formatExactBytes(bytes));
}

std::string formatBytesLosslessly(Bytes bytes) {
    const int unit = unitOf(bytes);
    if (unit == 0) return formatBytes(bytes);
    const Bytes size = Bytes{1} << (10 * unit);
    if (bytes % (size / 4) == 0) return inUnit(bytes, unit, 2);
    if (bytes % (size / 1024) == 0)
        return fmt::format("{} {}", groupDigits(bytes / (size / 1024)), unitNames[unit - 1]);
    return formatExactBytes(bytes);
}

std::string formatByteChange(Bytes change) {
    if (change == 0) return "±0 B";
    return fmt::format("{}{}", change > 0 ? "+" : "−", formatBytes(std::abs(change)));
}

std::string formatPercent(Bytes part, Bytes whole) {
    if (part == 0 || whole == 0) return "0%";
    const double percent = 100.0 * static_cast<double>(part) / static_cast<double>(whole);
    if (percent < 0.1) return "<0.1%";
    const bool wouldReadAsAll = percent >= 99.5 && part < whole;
    if (wouldReadAsAll) return ">99%";
    return fmt::format("{:.{}f}%", percent, percent < 9.95 ? 1 : 0);
}

}  // namespace stowage
