#include "core/alloc/allocator_table.h"

#include "core/base/typed_number.h"

#include <fmt/ranges.h>

#include <bit>
#include <numeric>
#include <ranges>

namespace stowage {
namespace {

constexpr std::array allocatorTable{&firstFitType, &nextFitType, &bestFitType, &worstFitType,
                                    &buddyType,    &tlsfType,    &bfcType,     &pytorchType};

constexpr std::array<std::string_view, 4> unitNames{"B", "KiB", "MiB", "GiB"};

bool usesHoles(const AllocatorConfig& config) {
    return !config.holes.empty() && config.type->takes(AllocatorSetting::Holes);
}

// Returns the position in unitNames of the largest unit that divides every size.
std::size_t commonUnitOf(std::span<const Bytes> sizes) {
    const Bytes bits = std::reduce(sizes.begin(), sizes.end(), Bytes{0}, std::bit_or());
    return std::min<std::size_t>(std::countr_zero(static_cast<std::uint64_t>(bits)) / 10, unitNames.size() - 1);
}

// Returns the smallest space of at least `bytes`, in units that keep its tree low enough to be drawn.
BuddyConfig buddySpaceHolding(Bytes bytes, BuddyConfig config) {
    const auto bits = std::clamp(static_cast<int>(std::bit_width(static_cast<std::uint64_t>(bytes - 1))), 2, 61);
    if (bits - config.logMin + 1 < BuddyConfig::leastLevels || bits - config.logMin >= BuddyConfig::mostLevels)
        config.logMin = std::max(bits - 7, 0);
    config.levels = bits - config.logMin + 1;
    return config;
}

}  // namespace

std::span<const AllocatorType* const> allocatorTypes() {
    return allocatorTable;
}

Result<const AllocatorType*> findAllocator(std::string_view id) {
    std::array<std::string_view, allocatorTable.size()> ids;
    std::ranges::transform(allocatorTable, ids.begin(), &AllocatorType::id);
    return findKeyword(ids, id).map([](std::size_t row) { return allocatorTable[row]; });
}

Status validate(const AllocatorConfig& config) {
    if (config.capacity && (*config.capacity < 1 || *config.capacity >= maxBytes))
        return fail("the capacity must be at least 1 byte, and below 2^62 bytes");
    for (Bytes sum = 0; const Bytes hole : config.holes) {
        if (hole < 1) return fail("a hole must have at least 1 byte");
        if (hole >= maxBytes - sum) return fail("the holes add up to the limit of 2^62 bytes");
        sum += hole;
    }
    return config.type->validate(config);
}

std::optional<Bytes> capacityOf(const AllocatorConfig& config) {
    if (config.type->takes(AllocatorSetting::Buddy)) return config.buddy.bytes(config.buddy.units());
    return usesHoles(config) ? std::reduce(config.holes.begin(), config.holes.end()) : config.capacity;
}

bool servesAlike(const AllocatorConfig& one, const AllocatorConfig& other) {
    const auto agreeIn = [&](AllocatorSetting setting, auto member) {
        return !one.type->takes(setting) || one.*member == other.*member;
    };
    const bool hasSeveralHoles = std::max(one.holes.size(), other.holes.size()) > 1;
    return one.type == other.type && capacityOf(one) == capacityOf(other) &&
           (!hasSeveralHoles || agreeIn(AllocatorSetting::Holes, &AllocatorConfig::holes)) &&
           agreeIn(AllocatorSetting::Conf, &AllocatorConfig::conf) &&
           agreeIn(AllocatorSetting::AllowGrowth, &AllocatorConfig::allowGrowth) &&
           agreeIn(AllocatorSetting::Buddy, &AllocatorConfig::buddy);
}

AllocatorConfig switchedTo(const AllocatorType& type, AllocatorConfig config) {
    constexpr Bytes usualCapacity = Bytes{1} << 30;
    // A buddy space that was made to hold a capacity stands for that capacity, so that switching back loses nothing.
    const bool wasRoundedUp = config.type->takes(AllocatorSetting::Buddy) && config.capacity &&
                              buddySpaceHolding(*config.capacity, config.buddy) == config.buddy;
    const std::optional<Bytes> memory = wasRoundedUp ? config.capacity : capacityOf(config);
    config.type = &type;
    config.capacity = memory;
    if (usesHoles(config) && capacityOf(config) != memory) config.holes.clear();
    if (type.takes(AllocatorSetting::Buddy))
        config.buddy = buddySpaceHolding(memory.value_or(usualCapacity), config.buddy);
    if (!validate(config) || memory.value_or(maxBytes) < type.leastUsefulCapacity) config.capacity = usualCapacity;
    return config;
}

std::string titleOf(const AllocatorConfig& config) {
    if (config.type->takes(AllocatorSetting::Conf) && !config.conf.empty())
        return fmt::format("{} with {}", config.type->title, printable(config.conf));
    const bool grows = config.type->takes(AllocatorSetting::AllowGrowth) && config.allowGrowth;
    return fmt::format("{}{}", config.type->title, grows ? " with growth" : "");
}

Bytes typedUnitOf(const AllocatorConfig& config) {
    if (config.type->takes(AllocatorSetting::Buddy)) return config.buddy.unit();
    return usesHoles(config) ? Bytes{1} << (10 * commonUnitOf(config.holes)) : 1;
}

Result<std::vector<Bytes>> parseHoles(std::string_view text) {
    std::string list(text);
    for (std::size_t at = list.find(" and "); at != std::string::npos; at = list.find(" and "))
        list.replace(at, 5, ",");
    std::ranges::replace(list, ';', ',');
    std::vector<std::string_view> parts;
    for (const auto part : std::views::split(list, ',')) {
        if (const std::string_view size = trimmed({part.begin(), part.end()}); !size.empty()) parts.push_back(size);
    }
    std::vector<Bytes> holes(parts.size());
    Bytes unit = 1;
    for (std::size_t index = parts.size(); index-- > 0;) {
        const std::string_view part = parts[index];
        if (part.size() > 1 && part[0] == '0' && part[1] >= '0' && part[1] <= '9')
            return fail("a comma separates two holes here, so write a size such as 1024 without one");
        unit = parseUnit(trimmed(part.substr(part.find_last_of("0123456789") + 1))).value_or(unit);
        const Result<Bytes> size = parseSize(part, DecimalMark::Point, unit);
        if (!size) return fail(size.error());
        holes[index] = *size;
    }
    return holes;
}

std::string formatHoles(const AllocatorConfig& config) {
    std::vector<Bytes> counts = config.holes;
    if (counts.empty() && config.capacity) counts = {*config.capacity};
    if (counts.empty()) return {};
    const std::size_t unit = commonUnitOf(counts);
    for (Bytes& count : counts) count >>= 10 * static_cast<int>(unit);
    return fmt::format("{} {}", fmt::join(counts, ", "), unitNames[unit]);
}

}  // namespace stowage
